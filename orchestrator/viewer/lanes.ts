// Sorts a run's events into lanes over time, for the page's strip and the graph card.
import { groupBy } from "../../spec/collections.ts"
import type { Row, RunView } from "./model.ts"

export interface Lane {
  readonly name: string
  /** Chooses its colour. */
  readonly family: string
  readonly rows: readonly Row[]
}

const LAYER_LANES: readonly (readonly [family: string, name: string, kinds: readonly string[]])[] = [
  ["model", "Model", ["MODEL"]],
  ["tool", "Tools", ["TOOL"]],
  ["shell", "Shell", ["SHELL"]],
  ["file", "Files", ["FILE", "SNAP"]],
  ["mcp", "MCP", ["MCP"]],
  ["net", "Network", ["HTTP", "NET"]],
  ["agent", "Structure", ["AGENT", "GRAPH"]],
]
const FAMILIES = new Map(LAYER_LANES.flatMap(([family, , kinds]) => kinds.map((kind) => [kind, family] as const)))
const WITHOUT_LANE = new Set(["RUN", "NOTE", "GAP", "FORK"])
/** Further sub-agents share the last lane. */
const MOST_AGENT_LANES = 6

export const familyOf = (kind: string): string => FAMILIES.get(kind) ?? "other"

function agentLanes(rows: readonly Row[], names: readonly string[]): Lane[] {
  const last = MOST_AGENT_LANES - 1
  const groups = groupBy(rows, (row) => Math.min(row.subAgent ?? 0, last))
  return [...groups].map(([index, members]) => ({
    name:
      index === last && names.length > MOST_AGENT_LANES ? `${names.length - last} more agents` : `↳ ${names[index]}`,
    family: "agent",
    rows: members,
  }))
}

export function lanesOf({ rows, subAgents }: Pick<RunView, "rows" | "subAgents">): Lane[] {
  const shown = rows.filter((row) => !row.routine && !WITHOUT_LANE.has(row.kind))
  const own = groupBy(
    shown.filter((row) => row.subAgent === undefined),
    (row) => FAMILIES.get(row.kind) ?? row.kind,
  )
  const layers = LAYER_LANES.map(([family, name]) => ({ family, name, rows: own.get(family) ?? [] }))
  const plugins = [...own]
    .filter(([key]) => !layers.some(({ family }) => family === key))
    .map(([kind, members]) => ({ family: "other", name: kind.toLowerCase(), rows: members }))
  const delegated = shown.filter((row) => row.subAgent !== undefined)
  return [...layers.filter((lane) => lane.rows.length > 0), ...plugins, ...agentLanes(delegated, subAgents)]
}

export type Stretch = [from: number, to: number]

/** Where the rows lie on an axis. Those that touch are joined, so the picture's size follows its width and not the run. */
export function stretchesOf(rows: readonly Row[], place: (ms: number) => number, least: number): Stretch[] {
  const stretches: Stretch[] = []
  for (const { at, until, pair } of rows) {
    const isResult = pair !== undefined && until === undefined
    const from = place(at) - (isResult ? least : 0)
    const to = Math.max(place(until ?? at), from + least)
    const last = stretches.at(-1)
    if (last && from <= last[1]) last[1] = Math.max(last[1], to)
    else stretches.push([from, to])
  }
  return stretches
}
