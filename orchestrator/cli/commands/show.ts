import { Flag } from "effect/cli"
import type { TraceEvent } from "../../api/index.ts"
import { defineCommand, optional, runArgument } from "../command.ts"
import { timelineText } from "../render/run.ts"
import { bold, diffLines, dim, type Text } from "../render/text.ts"

function fieldLines([name, value]: [string, unknown]): Text {
  const text = typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "")
  if (!text.includes("\n")) return [[dim(`${name}: `), text]]
  return [dim(`${name}:`), ...(name === "diff" ? diffLines(text, "  ") : [text.trimEnd().replace(/^/gm, "  ")])]
}

const eventText = ({ seq, type, data, clock: _clock, ...envelope }: TraceEvent): Text => [
  bold(`${seq} ${type}`),
  ...Object.entries({ ...envelope, causes: envelope.causes?.join(", ") ?? "-", ...data }).flatMap(fieldLines),
]

export const show = defineCommand("show", {
  description: "Show a run as a timeline",
  examples: ["orca show", "orca show --seq 12"],
  input: { run: runArgument, seq: optional(Flag.Int("seq"), "Print this one event in full") },
  async run({ run, seq }, { orca, columns }) {
    if (seq !== undefined) {
      const event = await orca.event(run, seq)
      return { json: event, text: () => eventText(event) }
    }
    const shown = await orca.show(run)
    return { json: shown, text: () => timelineText(shown, columns) }
  },
})
