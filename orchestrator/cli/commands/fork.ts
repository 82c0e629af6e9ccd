import type { ForkOptions } from "../../api/index.ts"
import { attached, defineCommand, type Invocation, type Outcome } from "../command.ts"
import { runArgument, toggle, upstreamFlags } from "../flags.ts"
import { singleForkFlags, withForkOptions } from "../fork-flags.ts"
import { isolationFlags, isolationOptions } from "../isolation-flags.ts"
import { forkText } from "../render/fork.ts"
import { repeatTapFlags } from "../tap-flags.ts"
import { showProgress } from "../terminal.ts"
import { trustFlag } from "../trust.ts"
import { uiFlag, withPage } from "../viewing.ts"

/** `orca replay --from` comes here too. */
export async function runFork(
  run: string | undefined,
  options: ForkOptions,
  invocation: Invocation,
  ui: boolean,
): Promise<Outcome> {
  const result = await invocation.orca.fork(run, {
    ...attached(invocation),
    ...options,
    onStep: ({ step }) => showProgress({ message: step === "verify" ? `Running ${options.verify}` : "" }),
  })
  const outcome = { json: result, text: () => forkText(result), exitCode: result.ok ? 0 : 1 }
  return withPage(outcome, invocation.orca, ui && result.runId)
}

export const fork = defineCommand("fork", {
  description: "Replay a run up to a step, and go on from there with a live model",
  examples: [
    'orca fork --from 12 --model openai/gpt-5.5 --verify "npm test"',
    'orca fork 3fa9 --from 12 --say "Leave the tests alone"',
  ],
  input: {
    run: runArgument,
    forking: singleForkFlags,
    strict: toggle("strict", "Count a prefix that diverged as an error"),
    isolation: isolationFlags,
    upstreams: upstreamFlags,
    ...repeatTapFlags,
    trusting: trustFlag,
    ui: uiFlag,
  },
  run: ({ run, forking, isolation, trusting, ui, ...options }, invocation) =>
    runFork(
      run,
      { ...options, ...withForkOptions(forking), ...isolationOptions(isolation), ...trusting },
      invocation,
      ui,
    ),
})
