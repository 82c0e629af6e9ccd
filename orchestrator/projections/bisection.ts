// The states that a run's files went through, and a binary search over them.
import { type EventOf, eventsOf, type TraceEvent } from "../../spec/events.ts"

type Snapshot = EventOf<"fs.snapshot">

/** The first snapshot of each stretch in which the files stayed the same. */
export const distinctSnapshots = (events: readonly TraceEvent[]): Snapshot[] =>
  eventsOf(events, "fs.snapshot").filter(({ data }, index, all) => data.tree !== all[index - 1]?.data.tree)

/**
 * Yields each index to check, and is told whether it came out like the last state. Given that the first does not,
 * it returns an index that does, right after one that does not.
 */
export function* findTurningPoint(count: number): Generator<number, number, boolean> {
  let [low, high] = [0, count - 1]
  while (high - low > 1) {
    const middle = (low + high) >> 1
    if (yield middle) high = middle
    else low = middle
  }
  return high
}

/** Both ends, and then the search. */
export const mostChecks = (count: number): number => (count < 2 ? count : 2 + Math.ceil(Math.log2(count - 1)))
