import { shellLayerProblem } from "../../services/lib/shell/hook-files.ts"
import { misuse, OrcaError } from "../../spec/errors.ts"
import { eventsOf } from "../../spec/events.ts"
import { hasPlaceholder } from "../../spec/placeholder.ts"
import type { Run } from "../../spec/reader.ts"
import { hazardsOf } from "../projections/hazards.ts"
import type { TrustOptions } from "../store/trust.ts"
import type { IsolationOptions } from "./options.ts"

const MOST_SHOWN = 20
const LONGEST_LINE = 200
const VERBS = { command: "runs", write: "writes", mcp: "calls" }

/** The agent would be handed a placeholder, and could write it over the real value. */
export function requireWholeInput({ manifest, events }: Run): void {
  const given = [...manifest.agent.args, ...eventsOf(events, "run.input").map(({ data }) => data.text)]
  if (given.some(hasPlaceholder))
    throw misuse(
      "A secret in this run's command line or input was not kept, and --in-place could write its placeholder into your files. Leave --in-place out.",
    )
}

/** Someone who counts on no command being run is told what would still happen to their machine, and asked. */
export async function requireConsent(
  run: Run,
  options: IsolationOptions & TrustOptions,
  unheld: () => Promise<readonly string[]> | undefined,
  upTo = Infinity,
): Promise<void> {
  if (options.yes) return
  const hazards = [
    ...((await unheld()) ?? []).map((what) => `it starts ${what}`),
    ...hazardsOf(run, !shellLayerProblem())
      .filter(({ seq }) => seq <= upTo)
      .map(({ seq, kind, text }) => `at ${seq} it ${VERBS[kind]} ${text}`),
  ]
  if (hazards.length === 0) return
  const warning = [
    "There is no sandbox around this replay, and it would do these things for real:",
    ...hazards.slice(0, MOST_SHOWN).map((text) => `  ${text.replaceAll("\n", " ").slice(0, LONGEST_LINE)}`),
    ...(hazards.length > MOST_SHOWN ? [`  and ${hazards.length - MOST_SHOWN} more`] : []),
  ].join("\n")
  if (await options.confirm?.(warning)) return
  const message = options.confirm ? "Nothing was run." : `${warning}\nNothing was run. Pass --yes to go ahead.`
  throw new OrcaError({ reason: "unsafe-replay", message })
}
