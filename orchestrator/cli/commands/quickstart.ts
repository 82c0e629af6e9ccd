import type { QuickstartResult, TestRun } from "../../api/index.ts"
import { defineCommand } from "../command.ts"
import { toggle } from "../flags.ts"
import { replayText } from "../render/replay.ts"
import { timelineText, totalsLine } from "../render/run.ts"
import { bold, cyan, dim, green, red, type Text } from "../render/text.ts"
import { interruption } from "../terminal.ts"

const indented = (text: Text): Text => text.map((line) => ["   ", ...[line].flat()])

const testLines = ({ output }: TestRun): Text =>
  output
    .trimEnd()
    .split("\n")
    .map((line) => (line.startsWith("FAIL") ? red(line) : green(line)))

function story(result: QuickstartResult, full: boolean, columns: number | undefined): Text {
  const width = columns && columns - 3
  const steps = result.timeline.events.filter(({ type }) => /^(tool\.call|shell\.result|fs\.change)$/.test(type))
  const recorded = full
    ? timelineText(result.timeline, width)
    : [...steps.map(({ what, detail }) => [`${what}  `, dim(detail)]), totalsLine(result.recording)]
  return [
    bold("1. A small project with a real bug. Its tests fail:"),
    ...indented(testLines(result.testsBefore)),
    "",
    [bold("2. orca records an agent fixing it."), " The model is scripted and local: no key, no network."],
    ...indented(recorded),
    "",
    [bold("3. The model is switched off, the bug is put back, and orca replays the run.")],
    ...indented(replayText(result.replay)),
    "",
    bold(result.testsAfter.passed ? "4. The replay made the same fix. The tests pass:" : "4. The tests still fail:"),
    ...indented(testLines(result.testsAfter)),
    "",
    ["Look around:      ", cyan(`cd ${result.dir} && orca show`)],
    ["Record your own:  ", cyan("orca record claude")],
  ]
}

export const quickstart = defineCommand("quickstart", {
  description: "Watch orca record and replay a bug fix, with no key and no network",
  examples: ["orca quickstart"],
  input: { full: toggle("full", "Show the whole timeline") },
  async run({ full }, { orca, columns }) {
    const result = await orca.quickstart({ signal: interruption() })
    return { json: result, text: () => story(result, full, columns), exitCode: result.ok ? 0 : 1 }
  },
})
