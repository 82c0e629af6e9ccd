import { misuse } from "../../../spec/errors.ts"
import type { GraphResult, TimelineRow } from "../../api/index.ts"
import { count } from "../../projections/units.ts"
import { oneLine } from "../../projections/wording.ts"
import { defineCommand } from "../command.ts"
import { intFlag, runArgument, toggle } from "../flags.ts"
import { table } from "../render/table.ts"
import { dim, red, type Span, type Text, yellow } from "../render/text.ts"

const LABEL_LENGTH = 38

function label({ seq, kind, what, detail, failed }: TimelineRow): Span {
  const text = oneLine(kind === "MODEL" ? `${seq} ${what.split(" ")[0]}` : `${seq} ${what} ${detail}`, LABEL_LENGTH)
  return failed ? red(text) : text
}

function graphText({ edges, nodes, to, leftOut }: GraphResult, columns: number | undefined): Text {
  if (edges.length === 0)
    return [to === null ? "Nothing in this run has a known cause." : `Event ${to} has no known cause.`]
  const labels = new Map(nodes.map((node) => [node.seq, label(node)]))
  const rows = edges.map((edge) => [
    labels.get(edge.from) ?? "",
    labels.get(edge.to) ?? "",
    edge.kind === "inferred" ? yellow(edge.kind) : edge.kind,
    `${edge.rule}: ${edge.why}`,
  ])
  return [
    ...table(["FROM", "TO", "KIND", "WHY"], rows, columns),
    ...(leftOut > 0
      ? [dim(`${count(leftOut, "more edge")} lead from the first prompt to these requests. --all shows them.`)]
      : []),
  ]
}

export const graph = defineCommand("graph", {
  description: "Show what caused what in a run",
  examples: ["orca graph", "orca graph --to 42"],
  input: {
    run: runArgument,
    to: intFlag("to", "SEQ", "Keep only the chain that led to this event"),
    all: toggle("all", "With --to, also show the turns that only carried the conversation on"),
  },
  async run({ run, to, all }, { orca, columns, json }) {
    if (all && to === undefined) throw misuse("--all goes with --to. Without it, every edge is shown already.")
    const result = await orca.graph(run, { to, brief: !all && !json })
    return { json: result, text: () => graphText(result, columns) }
  },
})
