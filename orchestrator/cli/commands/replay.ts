import { misuse } from "../../../spec/errors.ts"
import { attached, defineCommand, runArgument, toggle, upstreamFlags } from "../command.ts"
import { replayText } from "../render/replay.ts"
import { trustFlag } from "../trust.ts"

export const replay = defineCommand("replay", {
  description: "Run the agent again against a recording, with no model",
  examples: ["orca replay", "orca replay 3fa9 --strict"],
  input: {
    run: runArgument,
    worktree: toggle("worktree", "Run in a scratch copy of the recorded files (the default)"),
    inPlace: toggle("in-place", "Run in the working tree as it is"),
    strict: toggle("strict", "Fail on a divergence too"),
    loose: toggle("loose", "Send requests that the recording cannot answer to the live model"),
    upstreams: upstreamFlags,
    trusting: trustFlag,
    noTrace: toggle("no-trace", "Keep no run of the replay itself"),
  },
  async run({ run, worktree, inPlace, noTrace, trusting, ...options }, invocation) {
    if (worktree && inPlace) throw misuse("Choose one of --worktree and --in-place.")
    const isolation = inPlace ? "in-place" : "copy"
    const result = await invocation.orca.replay(run, {
      ...attached(invocation),
      ...options,
      ...trusting,
      isolation,
      trace: !noTrace,
    })
    return { json: result, text: () => replayText(result), exitCode: result.ok ? 0 : 1 }
  },
})
