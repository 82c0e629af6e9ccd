import { misuse } from "../../../spec/errors.ts"
import type { TimelineRow, TraceEvent } from "../../api/index.ts"
import { oneLine } from "../../projections/wording.ts"
import { defineCommand, type Invocation } from "../command.ts"
import { intFlag, listFlag, runArgument, textFlag, toggle } from "../flags.ts"
import { costLine, findingLines, rowCells, runHeading, timelineText } from "../render/run.ts"
import { bold, diffLines, dim, plain, type Text } from "../render/text.ts"
import { print } from "../terminal.ts"

const WHAT_WIDTH = 14

function fieldLines([name, value]: [string, unknown]): Text {
  const text = typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "")
  if (!text.includes("\n")) return [[dim(`${name}: `), text]]
  return [dim(`${name}:`), ...(name === "diff" ? diffLines(text, "  ") : [text.trimEnd().replace(/^/gm, "  ")])]
}

const eventText = ({ seq, type, data, clock: _clock, ...envelope }: TraceEvent): Text => [
  bold(`${seq} ${type}`),
  ...Object.entries({ ...envelope, causes: envelope.causes?.join(", ") ?? "-", ...data }).flatMap(fieldLines),
]

/** Prints rows as they come, in columns of fixed width. With `--json`, stdout is kept for the one document. */
function rowPrinter({ json, columns }: Invocation): (row: TimelineRow) => void {
  let above: TimelineRow | undefined
  return (row) => {
    const [seq, kind, what, detail] = rowCells(row, above)
    const lead = `${seq.padEnd(5)} ${kind.padEnd(6)} `
    const padding = " ".repeat(Math.max(WHAT_WIDTH - plain(what).length, 1))
    const room = Math.max((columns ?? 1000) - lead.length - plain(what).length - padding.length, 10)
    print([[lead, what, padding, oneLine(plain(detail), room)]], json ? process.stderr : process.stdout)
    above = row
  }
}

export const show = defineCommand("show", {
  description: "Show a run's findings and its timeline",
  examples: ["orca show", "orca show --failures", "orca show --path src/db --kind file", "orca show --seq 12"],
  input: {
    run: runArgument,
    seq: intFlag("seq", "SEQ", "Print this one event in full"),
    all: toggle("all", "A row for every event, with nothing folded"),
    follow: toggle("follow", "Keep printing until the run ends"),
    kinds: listFlag("kind", "Only these kinds, such as shell,file"),
    failures: toggle("failures", "Only what failed"),
    path: textFlag("path", "PATH", "Only what changed or names this file or folder"),
    text: textFlag("text", "TEXT", "Only events that hold this text"),
  },
  async run({ run, seq, all, follow, ...filters }, invocation) {
    const { orca, columns, json } = invocation
    if (seq !== undefined) {
      if (all || follow || Object.values(filters).some(Boolean))
        throw misuse("--seq prints one event, and goes with no filter, --all or --follow.")
      const event = await orca.event(run, seq)
      return { json: event, text: () => eventText(event) }
    }
    const onRow = follow ? rowPrinter(invocation) : undefined
    const shown = await orca.show(run, { ...filters, brief: !all && !json, follow: onRow })
    const ending = (): Text => ["", runHeading(shown), ...findingLines(shown), costLine(shown)]
    return { json: shown, text: follow ? ending : () => timelineText(shown, columns) }
  },
})
