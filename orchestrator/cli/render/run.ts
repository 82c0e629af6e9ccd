import type { ShowResult } from "../../api/index.ts"
import type { RunSummary } from "../../projections/summary.ts"
import { table } from "./table.ts"
import { bold, dim, red, type Text, yellow } from "./text.ts"
import { count, when } from "./units.ts"

export function totalsLine({ turns, toolCalls, commands, filesChanged, tokens }: RunSummary): string {
  const cached = tokens.cacheRead > 0 ? ` (${tokens.cacheRead.toLocaleString("en-US")} cached)` : ""
  const input = count(tokens.input + tokens.cacheRead + tokens.cacheWrite, "token")
  const parts = [
    count(turns, "turn"),
    count(toolCalls, "tool call"),
    count(commands, "command"),
    `${count(filesChanged, "file")} changed`,
  ]
  return `${parts.join(", ")}; ${input} in${cached}, ${tokens.output.toLocaleString("en-US")} out`
}

export const warningLines = (warnings: readonly string[]): Text =>
  warnings.map((warning) => [yellow("warning: "), warning])

export function timelineText(shown: ShowResult, columns: number | undefined): Text {
  const { agent, startedAt, mode, parent } = shown.manifest
  const about = [
    [agent.adapter, agent.version].filter(Boolean).join(" "),
    when(startedAt),
    shown.status,
    parent && `${mode} of ${parent.runId}`,
  ]
  const rows = shown.events.map(({ seq, kind, what, detail, failed }) => [
    String(seq),
    kind,
    failed ? red(what) : what,
    kind === "SNAP" ? dim(detail) : detail,
  ])
  return [
    [bold(shown.runId), "  ", about.filter(Boolean).join(" · ")],
    ...warningLines(shown.warnings),
    "",
    ...table(["SEQ", "KIND", "WHAT", "DETAIL"], rows, columns),
    "",
    totalsLine(shown),
  ]
}
