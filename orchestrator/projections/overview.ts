// The timeline as a person wants it first: a row for each thing said or done, with routine calls folded.
import { groupBy, someOf } from "../../spec/collections.ts"
import { isEvent, type TraceEvent } from "../../spec/events.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { blamesOf } from "./blame.ts"
import { commandLineOf } from "./commands.ts"
import { compactionsOf, personAsked } from "./compactions.ts"
import { causeOf, hasFailed } from "./exchanges.ts"
import { linksOf } from "./links.ts"
import { onlyLooks } from "./reach.ts"
import { changesNothing } from "./shell-words.ts"
import { commandRunsOf } from "./tests.ts"
import { outputOf } from "./texts.ts"
import { describerOf, type TimelineRow } from "./timeline.ts"
import { joined, oneLine } from "./wording.ts"

export interface OverviewRow {
  readonly row: TimelineRow
  /** For a step that only looked at something and succeeded, the name of its tool or program. */
  readonly routine?: string
}

const SHORTEST_FOLD = 3
const MOST_FILE_ROWS = 5

/** Undefined for an event that another row tells of, or that says nothing of the work. */
export function overviewerOf(run: Run): (event: TraceEvent) => OverviewRow | undefined {
  const describe = describerOf(run)
  const { byId, turnOf, commandOf, commandsOfCall, resultOfCall } = linksOf(run.events)
  const compactions = compactionsOf(run.events)
  const compacted = new Map(compactions.map((compaction) => [compaction.after, compaction]))
  const summaries = new Set(compactions.map(({ summary }) => summary))
  const failedRuns = new Set(commandRunsOf(run.events).flatMap(({ end, failed }) => (failed ? end.id : [])))
  const notByAgent = new Set(blamesOf(run).flatMap(({ change, suspects }) => (suspects.length > 0 ? [] : change.id)))
  const shown = (event: TraceEvent, changes: Partial<TimelineRow> = {}, routine?: string): OverviewRow => {
    const row = { ...describe(event), ...changes }
    return { row, routine: row.failed ? undefined : routine }
  }
  const ifFailed = (event: TraceEvent): OverviewRow | undefined => (describe(event).failed ? shown(event) : undefined)

  return (event) => {
    const turn = turnOf.get(event.id)
    if (isEvent(event, "fs.snapshot", "tool.result", "mcp.notification")) return undefined
    if (isEvent(event, "model.request") && turn && !event.data.served?.miss) {
      const compaction = compacted.get(turn)
      const prompt = oneLine(personAsked(run.events, turn))
      if (!compaction) return prompt ? shown(event, { what: "prompt", detail: prompt }) : undefined
      const sizes = `${compaction.before.request.data.messageCount} messages became ${event.data.messageCount}`
      const loss = compaction.summary ? "earlier messages gave way to a summary" : sizes
      return shown(event, { what: "compacted", detail: joined(loss, prompt) })
    }
    if (isEvent(event, "model.response") && turn) {
      if (hasFailed(turn) || event.data.ending !== "complete" || event.data.stop === "length") return shown(event)
      const detail = oneLine(textOf(event.data.content))
      return detail ? shown(event, { what: summaries.has(turn) ? "summary" : "says", detail }) : undefined
    }
    if (isEvent(event, "tool.call")) {
      if (commandsOfCall.has(event.id) && commandLineOf(event)) return undefined
      const result = resultOfCall.get(event.id)
      const what = oneLine(event.data.name)
      if (!result?.data.isError && !failedRuns.has(result?.id ?? ""))
        return shown(event, { what }, onlyLooks(event) ? what : undefined)
      const detail = joined(oneLine(describe(event).detail, 80), oneLine(outputOf(result?.data.content ?? []), 150))
      return shown(event, { what: `${what} failed`, detail, failed: true })
    }
    if (isEvent(event, "shell.command", "shell.result")) {
      const shell = commandOf.get(event.id)
      if (!shell || event !== (shell.result ?? shell.command)) return undefined
      const line = shell.command.data.command
      const changes = {
        detail: describe(shell.command).detail,
        ...(failedRuns.has(event.id) && { failed: true as const }),
      }
      return shown(event, changes, changesNothing(line) ? oneLine(line.trim().split(/\s/, 1)[0] ?? "") : undefined)
    }
    if (isEvent(event, "fs.change") && notByAgent.has(event.id) && !event.data.leftOut)
      return shown(event, { detail: joined(describe(event).detail, "by no step of the agent") })
    // A client tries the newer greeting first, and an older server turns it down.
    if (byId.get(causeOf(event))?.data.method === "server/discover") return undefined
    if (isEvent(event, "mcp.request")) return event.data.tool ? shown(event) : undefined
    if (isEvent(event, "model.request", "http.request") && event.data.housekeeping) return undefined
    if (isEvent(event, "http.request")) return shown(event, {}, event.data.retrieval)
    if (isEvent(event, "http.response") && byId.get(causeOf(event))?.data.housekeeping) return undefined
    return isEvent(event, "model.response", "http.response", "mcp.response") ? ifFailed(event) : shown(event)
  }
}

function foldLookups(steps: readonly OverviewRow[], first: TimelineRow): TimelineRow {
  const names = [...groupBy(steps, ({ routine }) => routine)].map(([name, { length }]) =>
    length > 1 ? `${name} ×${length}` : `${name}`,
  )
  const kind = first.kind === "HTTP" ? "HTTP" : "TOOL"
  return { ...first, kind, what: `${steps.length} lookups`, detail: someOf(names, 8), folded: steps.length }
}

function fold(steps: readonly OverviewRow[]): TimelineRow[] {
  const rows = steps.map(({ row }) => row)
  const [first] = rows
  if (first?.kind !== "FILE") return first && rows.length >= SHORTEST_FOLD ? [foldLookups(steps, first)] : rows
  return [...groupBy(rows, ({ what }) => what)].flatMap(([, files]) => {
    const hidden = files.length - MOST_FILE_ROWS
    const next = files[MOST_FILE_ROWS]
    if (!next || hidden < SHORTEST_FOLD) return files
    return [...files.slice(0, MOST_FILE_ROWS), { ...next, detail: `and ${hidden} more files`, folded: hidden }]
  })
}

const belongTogether = (a: OverviewRow, b: OverviewRow): boolean =>
  a.row.agent === b.row.agent && (a.row.kind === "FILE" ? b.row.kind === "FILE" : Boolean(a.routine && b.routine))

export function overviewOf(run: Run): TimelineRow[] {
  const groups: OverviewRow[][] = []
  for (const step of run.events.map(overviewerOf(run))) {
    if (!step) continue
    const last = groups.at(-1)
    if (last?.[0] && belongTogether(last[0], step)) last.push(step)
    else groups.push([step])
  }
  return groups.flatMap(fold)
}
