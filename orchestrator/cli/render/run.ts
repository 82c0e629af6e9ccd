import { promptTokens } from "../../../spec/usage.ts"
import type { Finding, ShowResult, TimelineRow } from "../../api/index.ts"
import { pathArgument } from "../../projections/shell-words.ts"
import type { RunSummary } from "../../projections/summary.ts"
import { count, dollars, grouped, when } from "../../projections/units.ts"
import { oneLine } from "../../projections/wording.ts"
import { table } from "./table.ts"
import { bold, cyan, dim, type Line, red, type Span, type Text, yellow } from "./text.ts"

export function totalsLine({ turns, toolCalls, commands, filesChanged, tokens }: RunSummary): string {
  const cached = tokens.cacheRead > 0 ? ` (${grouped(tokens.cacheRead)} cached)` : ""
  const input = count(promptTokens(tokens), "token")
  const parts = [
    count(turns, "turn"),
    count(toolCalls, "tool call"),
    count(commands, "command"),
    `${count(filesChanged, "file")} changed`,
  ]
  return `${parts.join(", ")}; ${input} in${cached}, ${grouped(tokens.output)} out`
}

export const warningLines = (warnings: readonly string[]): Text =>
  warnings.map((warning) => [yellow("warning: "), warning])

export function runHeading({ runId, manifest, status }: Pick<ShowResult, "runId" | "manifest" | "status">): Line {
  const { agent, startedAt, mode, parent } = manifest
  const about = [
    [agent.adapter, agent.version].filter(Boolean).join(" "),
    when(startedAt),
    status,
    parent && `${mode} of ${parent.runId}`,
  ]
  return [bold(runId), "  ", about.filter(Boolean).join(" · ")]
}

/** A sub-agent's rows are set in, and the first of each stretch bears its name. */
export function rowCells(row: TimelineRow, above: TimelineRow | undefined): [string, string, Span, Span] {
  const { seq, kind, failed, agent, depth = 0, folded } = row
  const what = "│ ".repeat(depth) + row.what
  const detail = agent && agent !== above?.agent ? `[${agent}] ${row.detail}` : row.detail
  const isQuiet = kind === "SNAP" || folded !== undefined
  return [String(seq), kind, failed ? red(what) : isQuiet ? dim(what) : what, isQuiet ? dim(detail) : detail]
}

function nextStep({ kind, seq, paths }: Finding, runId: string): string | undefined {
  if (kind === "tests-failing") return `orca graph ${runId} --to ${seq}`
  if (kind === "compacted") return `orca context ${runId} --at ${seq}`
  return paths?.[0] === undefined ? undefined : `orca why ${pathArgument(paths[0])} ${runId}`
}

/** A gap is both a warning and a finding, and is said once. */
export const findingLines = ({ findings, warnings, runId }: ShowResult): Text => [
  ...warningLines(
    warnings.filter(
      (warning) => !findings.some(({ message }) => message.endsWith(warning.replace(/ \(event \d+\)$/, ""))),
    ),
  ),
  ...findings.flatMap((finding): Text => {
    const next = nextStep(finding, runId)
    return [
      [yellow("! "), oneLine(finding.message, 400), dim(` (seq ${finding.seq})`)],
      ...(next ? [["  ", cyan(next)]] : []),
    ]
  }),
]

export const costLine = (shown: ShowResult): string => `${totalsLine(shown)}; cost ${dollars(shown.cost)}`

export function timelineText(shown: ShowResult, columns: number | undefined): Text {
  const rows = shown.events.map((row, index) => rowCells(row, shown.events[index - 1]))
  return [
    runHeading(shown),
    ...findingLines(shown),
    "",
    ...(rows.length > 0 ? table(["SEQ", "KIND", "WHAT", "DETAIL"], rows, columns) : ["No event matches."]),
    "",
    costLine(shown),
  ]
}
