import { OrcaError } from "../../../spec/errors.ts"
import type { CompareProgress } from "../../api/index.ts"
import { defineCommand } from "../command.ts"
import { intFlag, listFlag, runsArgument, toggle, upstreamFlags } from "../flags.ts"
import { forkFlags, withForkOptions } from "../fork-flags.ts"
import { isolationFlags, isolationOptions } from "../isolation-flags.ts"
import { compareText, endedLine, statusLine } from "../render/compare.ts"
import { repeatTapFlags } from "../tap-flags.ts"
import { interruption, print, showProgress } from "../terminal.ts"
import { trustFlag } from "../trust.ts"
import { checkSharing, shareFlags, uiFlag, withPage, withShared } from "../viewing.ts"

function showStatus(progress: CompareProgress): void {
  if (progress.ended) print([endedLine(progress, progress.ended)], process.stderr)
  showProgress({ message: statusLine(progress) })
}

function explainInterruption(error: OrcaError): never {
  const message = "Stopped. The same command goes on from here, and keeps what has been paid for."
  throw error.reason === "aborted" ? new OrcaError({ reason: error.reason, message }) : error
}

const { restore: _restore, inPlace: _inPlace, ...harmlessIsolation } = isolationFlags

export const compare = defineCommand("compare", {
  description: "Fork a run onto several models, and check each result",
  examples: [
    'orca compare --from 12 --models claude-haiku-4-5,gpt-5.5 --verify "npm test"',
    'orca compare 3fa9 b07c@31 --trials 5 --control --jobs 4 --max-cost 2 --verify "npm test"',
  ],
  input: {
    runs: runsArgument("Several share one table, and RUN@SEQ gives one its own --from"),
    models: listFlag("models", "The models to try (default: those chosen with orca setup)"),
    forking: forkFlags,
    trials: intFlag("trials", "N", "Forks of each run on each model (default: 1)"),
    control: toggle("control", "Add the model that the recording used"),
    jobs: intFlag("jobs", "N", "Forks at a time (default: 1)"),
    strict: toggle("strict", "Count a prefix that diverged as an error"),
    isolation: harmlessIsolation,
    upstreams: upstreamFlags,
    ...repeatTapFlags,
    trusting: trustFlag,
    sharing: shareFlags,
    ui: uiFlag,
  },
  async run({ runs, forking, isolation, trusting, sharing, ui, ...options }, { orca, columns }) {
    checkSharing(sharing)
    const result = await orca
      .compare(runs, {
        ...options,
        ...withForkOptions(forking),
        ...isolationOptions({ ...isolation, restore: false, inPlace: false }),
        ...trusting,
        signal: interruption(),
        onStatus: showStatus,
      })
      .catch(explainInterruption)
    const hasPass = result.results.some(({ verdict }) => verdict === "pass")
    const outcome = { json: result, text: () => compareText(result, columns), exitCode: hasPass ? 0 : 1 }
    return withPage(await withShared(outcome, orca, result.id, sharing), orca, ui && result.id)
  },
})
