import { text as readAll } from "node:stream/consumers"
import { messageOf, misuse } from "../../../spec/errors.ts"
import type { AgentEvent, RecordOptions, RecordResult } from "../../api/index.ts"
import { attached, defineCommand } from "../command.ts"
import { driveFlags } from "../drive-flags.ts"
import { optionalArgument, toggle, upstreamFlags } from "../flags.ts"
import { totalsLine, warningLines } from "../render/run.ts"
import { bold, cyan, dim, type Text } from "../render/text.ts"
import { recordTapFlags } from "../tap-flags.ts"
import { print, printJson } from "../terminal.ts"

const summaryText = (result: RecordResult): Text => [
  "",
  ["orca recorded ", bold(result.runId), ` (exit ${result.exitCode}): ${totalsLine(result)}`],
  ...warningLines(result.warnings),
  ...(result.turns > 0
    ? [[dim("Next: "), cyan("orca show"), dim(" to read it, "), cyan("orca replay"), dim(" to run it again offline")]]
    : []),
]

/** When the agent never starts, a reader of the events still learns why. */
async function printingEvents(run: (options: RecordOptions) => Promise<RecordResult>): Promise<RecordResult> {
  let hasStarted = false
  const onEvent = (event: AgentEvent): void => {
    hasStarted = true
    printJson(event)
  }
  try {
    return await run({ output: "stderr", onEvent })
  } catch (cause) {
    if (!hasStarted) printJson({ type: "error", message: messageOf(cause) })
    throw cause
  }
}

export const record = defineCommand("record", {
  description: "Run an agent and record all that it does",
  examples: [
    'orca record claude -- -p "fix the failing test"',
    'orca record codex --prompt "fix the failing test" --approval skip --events',
    "orca record -- python agent.py",
  ],
  takesTrailing: true,
  input: {
    agent: optionalArgument(
      "agent",
      "The adapter, such as claude or codex; by default, detected. Its arguments go after --",
    ),
    drive: driveFlags,
    events: toggle("events", "Print what the agent does as JSON lines, and its own output on stderr"),
    upstreams: upstreamFlags,
    taps: recordTapFlags,
    noFs: toggle("no-fs", "Take no snapshots of the files"),
    noShell: toggle("no-shell", "Do not record shell commands"),
  },
  async run({ agent, drive, events, upstreams, taps, noFs, noShell }, invocation) {
    if (events && invocation.json) throw misuse("Choose one of --events and --json.")
    const prompt = drive.prompt === "-" ? await readAll(process.stdin) : drive.prompt
    const options = {
      args: invocation.trailing,
      stdin: prompt === undefined ? ({ inherit: true } as const) : undefined,
      ...drive,
      prompt,
      upstreams,
      ...taps,
      fs: !noFs,
      shell: !noShell,
    } as const
    const run = (more: RecordOptions = {}): Promise<RecordResult> =>
      invocation.orca.record(agent, { ...attached(invocation), ...options, ...more })
    const result = await (events ? printingEvents(run) : run())
    if (invocation.json) print(warningLines(result.warnings), process.stderr)
    return { json: result, text: () => summaryText(result), exitCode: result.exitCode, toStderr: true }
  },
})
