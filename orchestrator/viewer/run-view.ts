// Folds a run into what the page and the cards draw.
import { groupBy } from "../../spec/collections.ts"
import { isEvent, type TraceEvent } from "../../spec/events.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { promptTokens } from "../../spec/usage.ts"
import { readable } from "../export/readable.ts"
import type { Prices } from "../models/prices.ts"
import { mainCause } from "../projections/chain.ts"
import { exchangeCost } from "../projections/cost.ts"
import { causeOf } from "../projections/exchanges.ts"
import { type Edge, edgesOf } from "../projections/graph.ts"
import { linksOf } from "../projections/links.ts"
import { checkpointsOf } from "../projections/snapshots.ts"
import { threadsByEvent, threadsOf } from "../projections/threads.ts"
import { describerOf } from "../projections/timeline.ts"
import { oneLine } from "../projections/wording.ts"
import type { Cause, Row, RunView } from "./model.ts"
import { failureOf, overviewOf } from "./overview.ts"

/** An event of such a type closes the one that caused it. */
const CLOSES = /\.(response|result|end|exit)$/

const millisecondsOf = ({ clock }: TraceEvent): number => Math.round(clock / 100) / 10

const familyOf = ({ type }: TraceEvent): string | undefined => type.split(".")[0]

export const causeFrom = ({ from, why, kind }: Edge): Cause => ({
  seq: from,
  why,
  inferred: kind === "inferred" || undefined,
})

/** Each half of a request and its response, or the like, by the other. */
function pairsIn(events: readonly TraceEvent[]): Map<TraceEvent, TraceEvent> {
  const { byId } = linksOf(events)
  const pairs = new Map<TraceEvent, TraceEvent>()
  for (const event of events.filter(({ type }) => CLOSES.test(type))) {
    const opener = byId.get(causeOf(event))
    if (!opener || familyOf(opener) !== familyOf(event)) continue
    pairs.set(event, opener)
    if (!pairs.has(opener)) pairs.set(opener, event)
  }
  return pairs
}

function isRoutine(event: TraceEvent, other: TraceEvent | undefined): boolean {
  if (isEvent(event, "mcp.request", "mcp.response"))
    return /^(initialize|ping|server\/discover|\w+(\/\w+)?\/list)$/.test(event.data.method)
  if (isEvent(event, "fs.snapshot", "mcp.notification")) return true
  return [event, other].some((half) => half?.data.housekeeping === true || half?.data.launcher === true)
}

/** The page shows a response's tokens elsewhere, so its line is left to what the model said. */
const saidIn = (event: TraceEvent, failed: boolean | undefined): string =>
  isEvent(event, "model.response") && !failed ? oneLine(textOf(event.data.content)) : ""

function rowsOf(run: Run, edges: readonly Edge[]): Row[] {
  const describe = describerOf(run)
  const pairs = pairsIn(run.events)
  const causes = groupBy(edges, ({ to }) => to)
  const threads = threadsByEvent(run)
  const subAgents = new Map(
    threadsOf(run.events)
      .filter(({ depth }) => depth > 0)
      .map((thread, index) => [thread.id, index]),
  )
  // A replay is forked through its recording, whose events have other numbers.
  const checkpoints = new Set(run.manifest.mode === "replay" ? [] : checkpointsOf(run).map(({ seq }) => seq))
  return run.events.map((event): Row => {
    const { seq, type, kind, what, detail, failed } = describe(event)
    const other = pairs.get(event)
    const cause = mainCause(causes.get(seq) ?? [])
    return {
      seq,
      id: event.id,
      type,
      kind: readable(kind),
      what: readable(what),
      detail: readable(saidIn(event, failed) || detail),
      at: millisecondsOf(event),
      pair: other?.seq,
      until: other && !CLOSES.test(type) ? millisecondsOf(other) : undefined,
      subAgent: subAgents.get(threads.get(event.id)?.id ?? ""),
      cause: cause && causeFrom(cause),
      failed,
      routine: isRoutine(event, other) || undefined,
      checkpoint: checkpoints.has(seq) || undefined,
    }
  })
}

export function runViewOf(run: Run, prices: Prices, edges: readonly Edge[] = edgesOf(run)): RunView {
  const { mode, fork } = run.manifest
  const { turns } = linksOf(run.events)
  return {
    ...overviewOf(run, prices),
    role: fork?.model ?? (mode === "record" ? "recording" : mode),
    subAgents: threadsOf(run.events).flatMap(({ depth, name }) => (depth > 0 ? readable(name) : [])),
    usage: turns.map((turn) => ({
      seq: turn.request.seq,
      context: turn.response?.data.usage ? promptTokens(turn.response.data.usage) : 0,
      cost: exchangeCost(run, turn, prices),
    })),
    focus: failureOf(run) ?? turns[0]?.request.seq,
    rows: rowsOf(run, edges),
  }
}
