import type { TraceEvent } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { chainTo, nearCauses } from "../projections/chain.ts"
import { causeOf } from "../projections/exchanges.ts"
import { type Edge, edgesOf } from "../projections/graph.ts"
import { linksOf } from "../projections/links.ts"
import { describerOf, type TimelineRow } from "../projections/timeline.ts"
import type { Project } from "../store/project.ts"
import { openRun } from "../store/runs.ts"
import { eventAt } from "./inspect.ts"

export interface GraphOptions {
  /** Keep only the chain that led to this event. */
  readonly to?: number
  /** In a long chain, leave out the turns that only carried the conversation on. */
  readonly brief?: boolean
}

export interface GraphResult {
  readonly runId: string
  readonly to: number | null
  readonly edges: readonly Edge[]
  /** The events that the edges join. */
  readonly nodes: readonly TimelineRow[]
  /** How many edges `brief` left out. */
  readonly leftOut: number
}

const SHORT_CHAIN = 15

/** A result goes by its call, which says more in a few words than the start of its output, and reads no blob. */
function nodeDescriber(run: Run): (event: TraceEvent) => TimelineRow {
  const describe = describerOf(run)
  const { byId } = linksOf(run.events)
  return (event) => {
    const call = event.type === "tool.result" ? byId.get(causeOf(event)) : undefined
    if (!call) return describe(event)
    const row = describe(call)
    const failed = event.data.isError === true || undefined
    return { ...row, seq: event.seq, type: event.type, what: row.what.replace(/^call/, "result"), failed }
  }
}

export function graph(project: Project, name: string | undefined, { to, brief }: GraphOptions = {}): GraphResult {
  const run = openRun(project, name)
  const all = to === undefined ? edgesOf(run) : chainTo(edgesOf(run), eventAt(run.events, to).seq)
  const edges = to !== undefined && brief && all.length > SHORT_CHAIN ? nearCauses(all, to) : all
  const joined = new Set(edges.flatMap((edge) => [edge.from, edge.to]))
  const nodes = run.events.filter(({ seq }) => joined.has(seq)).map(nodeDescriber(run))
  return { runId: run.manifest.id, to: to ?? null, edges, nodes, leftOut: all.length - edges.length }
}
