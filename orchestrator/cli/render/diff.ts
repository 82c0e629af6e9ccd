import { promptTokens } from "../../../spec/usage.ts"
import type { DiffResult, RunTotals, Step, StepPair } from "../../api/index.ts"
import { count, dollars, grouped } from "../../projections/units.ts"
import { duration, oneLine } from "../../projections/wording.ts"
import { table } from "./table.ts"
import { bold, diffLines, dim, green, red, type Span, type Text } from "./text.ts"

const DIFF_LINES = 16
const MOST_CALL_ROWS = 40
const MOST_FILES = 20

export function shortDiff(diff: string, most = DIFF_LINES): Text {
  const lines = diff.split("\n").filter((line) => line !== "" && !line.startsWith("@@"))
  const shown = lines.slice(0, most).map((line) => (line.length > 200 ? `${line.slice(0, 200).toWellFormed()}…` : line))
  return [
    ...(shown.length > 0 ? diffLines(shown.join("\n"), "    ") : []),
    ...(lines.length > most ? [dim(`    … ${count(lines.length - most, "more line")}, which --json shows`)] : []),
  ]
}

const stepText = (step: Step | null | undefined): string =>
  step ? oneLine(`${step.seq} ${step.kind === "call" ? step.tool : `${step.kind}:`} ${step.summary}`, 70) : "-"

function partingLines({ firstDifference: first }: DiffResult): Text {
  if (!first) return [bold("The two runs took the same steps.")]
  const isSaidInFull = stepText(first.a).split(" ").slice(1).join() !== stepText(first.b).split(" ").slice(1).join()
  const isShort = [first.a, first.b].every((step) => !step?.text.includes("\n") && (step?.summary.length ?? 0) < 50)
  return [
    bold(`They part at turn ${(first.a ?? first.b)?.turn}, in ${first.what}.`),
    red(`  A  ${stepText(first.a)}`),
    green(`  B  ${stepText(first.b)}`),
    ...(first.a && first.b && !(isSaidInFull && isShort) ? shortDiff(first.diff) : []),
  ]
}

/** Calls that both runs made are counted, and not listed. */
function callLines(pairs: readonly StepPair[], columns: number | undefined): Text {
  if (pairs.every(({ status }) => status === "same")) return [`Tool calls: the same ${pairs.length}.`]
  const rows: Span[][] = []
  let same = 0
  for (const [index, { status, a, b }] of pairs.entries()) {
    same = status === "same" ? same + 1 : 0
    if (status !== "same")
      rows.push([a && b ? "≠" : a ? "-" : "+", a ? red(stepText(a)) : "", b ? green(stepText(b)) : ""])
    else if (pairs[index + 1]?.status !== "same") rows.push([dim("="), dim(`${count(same, "call")} the same`), ""])
  }
  const hidden = rows.length - MOST_CALL_ROWS
  return [
    ...table(["", "TOOL CALLS OF A", "TOOL CALLS OF B"], rows.slice(0, MOST_CALL_ROWS), columns),
    ...(hidden > 0 ? [dim(`… ${count(hidden, "more row")}, which --json shows`)] : []),
  ]
}

const FILE_WORDS = { changed: "differs  ", "only-a": "only in A", "only-b": "only in B" }

function fileLines({ files }: DiffResult): Text {
  if (!files?.length) return [`Final files: ${files ? "the same" : "not recorded in both"}.`]
  return [
    "Final files:",
    ...files
      .slice(0, MOST_FILES)
      .flatMap(({ path, status, diff }) => [
        `  ${FILE_WORDS[status]}  ${oneLine(path)}`,
        ...(status === "changed" && files.length <= 5 ? shortDiff(diff ?? "", 10) : []),
      ]),
    ...(files.length > MOST_FILES ? [dim(`  … and ${files.length - MOST_FILES} more`)] : []),
  ]
}

const totalsRow = (
  side: string,
  { runId, models, turns, toolCalls, tokens, cost, durationMs, exitCode }: RunTotals,
): string[] => [
  `${side} ${runId}`,
  models.join(", ") || "-",
  ...[turns, toolCalls, promptTokens(tokens), tokens.output].map(grouped),
  dollars(cost),
  durationMs === null ? "-" : duration(durationMs),
  String(exitCode ?? "-"),
]

export const diffText = (result: DiffResult, columns: number | undefined): Text => [
  ...partingLines(result),
  ...(result.setup.length > 0 ? [`Different from the start: ${result.setup.map(({ what }) => what).join("; ")}.`] : []),
  "",
  ...callLines(result.toolCalls, columns),
  "",
  ...fileLines(result),
  "",
  ...table(
    ["RUN", "MODEL", "TURNS", "CALLS", "TOKENS IN", "OUT", "COST", "TIME", "EXIT"],
    [totalsRow("A", result.a), totalsRow("B", result.b)],
    columns,
  ),
]
