import { chainTo, nearCauses } from "../projections/chain.ts"
import { type Edge, edgesOf } from "../projections/graph.ts"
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

export function graph(project: Project, name: string | undefined, { to, brief }: GraphOptions = {}): GraphResult {
  const run = openRun(project, name)
  const all = to === undefined ? edgesOf(run) : chainTo(edgesOf(run), eventAt(run.events, to).seq)
  const edges = to !== undefined && brief && all.length > SHORT_CHAIN ? nearCauses(all, to) : all
  const joined = new Set(edges.flatMap((edge) => [edge.from, edge.to]))
  const nodes = run.events.filter(({ seq }) => joined.has(seq)).map(describerOf(run))
  return { runId: run.manifest.id, to: to ?? null, edges, nodes, leftOut: all.length - edges.length }
}
