import { Flag } from "effect/cli"
import { misuse } from "../../../spec/errors.ts"
import { attached, defineCommand, optional, runArgument, toggle, upstreamFlags } from "../command.ts"
import { asksForFork, refuseInFork, singleForkFlags, withForkOptions } from "../fork-flags.ts"
import { isolationFlags, isolationOptions } from "../isolation-flags.ts"
import { replayText } from "../render/replay.ts"
import { repeatTapFlags } from "../tap-flags.ts"
import { trustFlag } from "../trust.ts"
import { uiFlag, withPage } from "../viewing.ts"
import { runFork } from "./fork.ts"

export const replay = defineCommand("replay", {
  description: "Run the agent again against a recording, with no model",
  examples: ["orca replay", "orca replay 3fa9 --strict"],
  input: {
    run: runArgument,
    isolation: isolationFlags,
    speed: optional(
      Flag.Finite("speed"),
      "Keep the recorded timing: 1 as it was, 2 twice as fast (default: no waiting)",
    ),
    to: optional(Flag.Int("to").pipe(Flag.withMetavar("SEQ")), "Stop after this event"),
    strict: toggle("strict", "Fail on a divergence too"),
    loose: toggle("loose", "Send requests that the recording cannot answer to the live model"),
    serialize: toggle("serialize", "Run a pipeline with one worker, in whatever order that gives"),
    forking: singleForkFlags,
    upstreams: upstreamFlags,
    ...repeatTapFlags,
    trusting: trustFlag,
    ui: uiFlag,
    noTrace: toggle("no-trace", "Keep no run of the replay itself"),
  },
  async run({ run, forking, isolation, noTrace, trusting, ui, ...options }, invocation) {
    if (ui && noTrace) throw misuse("--ui shows the replay's own run, which --no-trace does not keep.")
    if (asksForFork(forking)) {
      const { speed, to, loose, serialize, ...common } = options
      const shared = { ...common, ...trusting, ...isolationOptions(isolation) }
      refuseInFork({ speed, to, loose, serialize, noTrace })
      return runFork(run, { ...shared, ...withForkOptions(forking) }, invocation, ui)
    }
    const result = await invocation.orca.replay(run, {
      ...attached(invocation),
      ...options,
      ...trusting,
      ...isolationOptions(isolation),
      trace: !noTrace,
    })
    const outcome = { json: result, text: () => replayText(result), exitCode: result.ok ? 0 : 1 }
    return withPage(outcome, invocation.orca, ui && result.traceRunId)
  },
})
