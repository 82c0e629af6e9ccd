import * as Flag from "effect/cli/Flag"
import { misuse } from "../../../spec/errors.ts"
import { attached, defineCommand } from "../command.ts"
import { intFlag, optional, runsArgument, textFlag, toggle, upstreamFlags } from "../flags.ts"
import { asksForFork, refuseInFork, singleForkFlags, withForkOptions } from "../fork-flags.ts"
import { isolationFlags, isolationOptions } from "../isolation-flags.ts"
import { replayText } from "../render/replay.ts"
import { replayAllText } from "../render/replay-all.ts"
import { repeatTapFlags } from "../tap-flags.ts"
import { trustFlag } from "../trust.ts"
import { uiFlag, withPage } from "../viewing.ts"
import { runFork } from "./fork.ts"

export const replay = defineCommand("replay", {
  description: "Run the agent again against a recording, with no model. --from or --model makes it a fork",
  examples: ["orca replay", "orca replay 3fa9 --strict", "orca replay 3fa9 77c0 --strict --junit replays.xml"],
  input: {
    runs: runsArgument("Several make a suite"),
    junit: textFlag("junit", "FILE", "Write the results as JUnit XML"),
    isolation: isolationFlags,
    speed: optional(
      Flag.Finite("speed").pipe(Flag.withMetavar("N")),
      "Keep the recorded timing: 1 as it was, 2 twice as fast (default: no waiting)",
    ),
    to: intFlag("to", "SEQ", "Stop after this event"),
    strict: toggle("strict", "Fail on a divergence too"),
    loose: toggle("loose", "Send requests that the recording cannot answer to the live model"),
    serialize: toggle("serialize", "Run a pipeline with one worker, in whatever order that gives"),
    upstreams: upstreamFlags,
    ...repeatTapFlags,
    trusting: trustFlag,
    ui: uiFlag,
    noTrace: toggle("no-trace", "Keep no run of the replay itself"),
    forking: singleForkFlags,
  },
  async run({ runs, junit, forking, isolation, noTrace, trusting, ui, ...options }, invocation) {
    const [run] = runs
    const isSuite = runs.length > 1 || junit !== undefined
    if (isSuite && (ui || asksForFork(forking) || options.to !== undefined))
      throw misuse("--ui, --to and the flags of a fork take one run, and no --junit.")
    if (ui && noTrace) throw misuse("--ui shows the replay's own run, which --no-trace does not keep.")
    if (asksForFork(forking)) {
      const { speed, to, loose, serialize, ...common } = options
      const shared = { ...common, ...trusting, ...isolationOptions(isolation) }
      refuseInFork({ speed, to, loose, serialize, noTrace })
      return runFork(run, { ...shared, ...withForkOptions(forking) }, invocation, ui)
    }
    const replaying = {
      ...attached(invocation),
      ...options,
      ...trusting,
      ...isolationOptions(isolation),
      trace: !noTrace,
    }
    if (isSuite) {
      const suite = await invocation.orca.replayAll(runs, { ...replaying, junit, relaySignals: false })
      return { json: suite, text: () => replayAllText(suite), exitCode: suite.ok ? 0 : 1 }
    }
    const result = await invocation.orca.replay(run, replaying)
    const outcome = { json: result, text: () => replayText(result), exitCode: result.ok ? 0 : 1 }
    return withPage(outcome, invocation.orca, ui && result.traceRunId)
  },
})
