import { shellLayerProblem } from "../../services/lib/shell/hook-files.ts"
import { OrcaError } from "../../spec/errors.ts"
import type { Run } from "../../spec/reader.ts"
import { hazardsOf } from "../projections/hazards.ts"
import type { TrustOptions } from "../store/trust.ts"
import type { IsolationOptions } from "./options.ts"

const MOST_SHOWN = 20
const LONGEST_LINE = 200
const VERBS = { command: "runs", write: "writes" }

/** Someone who counts on no command being run is told what would still happen to their machine, and asked. */
export async function requireConsent(
  run: Run,
  options: IsolationOptions & TrustOptions,
  upTo = Infinity,
): Promise<void> {
  const hazards = options.yes ? [] : hazardsOf(run, !shellLayerProblem()).filter(({ seq }) => seq <= upTo)
  if (hazards.length === 0) return
  const warning = [
    "There is no sandbox around this replay, and it would do these things for real:",
    ...hazards
      .slice(0, MOST_SHOWN)
      .map(
        ({ seq, kind, text }) => `  at ${seq} it ${VERBS[kind]} ${text.replaceAll("\n", " ").slice(0, LONGEST_LINE)}`,
      ),
    ...(hazards.length > MOST_SHOWN ? [`  and ${hazards.length - MOST_SHOWN} more`] : []),
  ].join("\n")
  if (await options.confirm?.(warning)) return
  const message = options.confirm ? "Nothing was run." : `${warning}\nNothing was run. Pass --yes to go ahead.`
  throw new OrcaError({ reason: "unsafe-replay", message })
}
