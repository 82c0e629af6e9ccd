// Ways to find the rows of a run. Each table is built when it is first needed, so a large run opens quickly.
import { groupBy } from "../../../spec/collections.ts"
import { perObject } from "../../../spec/json.ts"
import type { Row, RunView } from "../model.ts"

const positions = perObject((run: RunView) => new Map(run.rows.map((row, position) => [row.seq, position])))
const byId = perObject((run: RunView) => new Map(run.rows.map((row) => [row.id, row])))
const byCause = perObject((run: RunView) => groupBy(run.rows, (row) => row.cause?.seq))

export const positionOf = (run: RunView, seq: number | undefined): number => positions(run).get(seq ?? -1) ?? -1

export const rowAt = (run: RunView, seq: number | undefined): Row | undefined => run.rows[positionOf(run, seq)]

export const rowWithId = (run: RunView, id: string | undefined): Row | undefined => byId(run).get(id ?? "")

export const effectsOf = (run: RunView, row: Row | undefined, ...types: string[]): Row[] =>
  (row ? (byCause(run).get(row.seq) ?? []) : []).filter(({ type }) => types.includes(type))

/** A request, call or command with its result, given either. */
export function halvesOf(run: RunView, row: Row): [first: Row, second: Row | undefined] {
  const other = rowAt(run, row.pair)
  return other && row.until === undefined ? [other, row] : [row, other]
}

/** The row, then its cause, and so on, up to `most` rows. */
export function chainTo(run: RunView, row: Row, most: number): Row[] {
  const chain = new Set<Row>()
  for (let hop: Row | undefined = row; hop && chain.size < most && !chain.has(hop); hop = rowAt(run, hop.cause?.seq)) {
    chain.add(hop)
  }
  return [...chain]
}

/** The row of `shown` that lies `steps` from the selected one, which the filter may be hiding. */
export function stepFrom(
  run: RunView,
  shown: readonly Row[],
  selected: Row | undefined,
  steps: number,
): Row | undefined {
  const position = positionOf(run, selected?.seq)
  const before = shown.findLastIndex((row) => positionOf(run, row.seq) <= position)
  const index = before + steps + (steps < 0 && shown[before] !== selected ? 1 : 0)
  return shown[Math.min(Math.max(index, 0), shown.length - 1)]
}
