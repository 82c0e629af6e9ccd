import type { RecordResult } from "../../api/index.ts"
import { attached, defineCommand, optionalArgument, toggle, upstreamFlags } from "../command.ts"
import { totalsLine, warningLines } from "../render/run.ts"
import { bold, cyan, dim, type Text } from "../render/text.ts"
import { recordTapFlags } from "../tap-flags.ts"
import { print } from "../terminal.ts"

const summaryText = (result: RecordResult): Text => [
  "",
  ["orca recorded ", bold(result.runId), ` (exit ${result.exitCode}): ${totalsLine(result)}`],
  ...warningLines(result.warnings),
  ...(result.turns > 0
    ? [[dim("Next: "), cyan("orca show"), dim(" to read it, "), cyan("orca replay"), dim(" to run it again offline")]]
    : []),
]

export const record = defineCommand("record", {
  description: "Run an agent and record all that it does",
  examples: ['orca record claude -- -p "fix the failing test"', "orca record -- python agent.py"],
  takesTrailing: true,
  input: {
    agent: optionalArgument(
      "agent",
      "The adapter, such as claude or codex; by default, detected. Its arguments go after --",
    ),
    upstreams: upstreamFlags,
    taps: recordTapFlags,
    noFs: toggle("no-fs", "Take no snapshots of the files"),
    noShell: toggle("no-shell", "Do not record shell commands"),
  },
  async run({ agent, upstreams, taps, noFs, noShell }, invocation) {
    const options = {
      args: invocation.trailing,
      stdin: { inherit: true },
      upstreams,
      ...taps,
      fs: !noFs,
      shell: !noShell,
    } as const
    const result = await invocation.orca.record(agent, { ...attached(invocation), ...options })
    if (invocation.json) print(warningLines(result.warnings), process.stderr)
    return { json: result, text: () => summaryText(result), exitCode: result.exitCode, toStderr: true }
  },
})
