import { type EventOf, eventsOf, type TraceEvent } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"

/** The files of a run at one snapshot. */
export interface FileState {
  /** The run's folder. */
  readonly dir: string
  readonly seq: number
  readonly tree: string
  /** Of the files that had been touched by then. */
  readonly mtimes: Readonly<Record<string, number>>
}

/**
 * The snapshot that shows the files as they were at an event: the one taken for it,
 * else the last before it.
 */
export function snapshotFor(events: readonly TraceEvent[], seq: number): EventOf<"fs.snapshot"> | undefined {
  const snapshots = eventsOf(events, "fs.snapshot")
  const id = events.find((event) => event.seq === seq)?.id ?? ""
  return (
    snapshots.find((snapshot) => snapshot.causes?.includes(id)) ??
    snapshots.findLast((snapshot) => snapshot.seq <= seq) ??
    snapshots[0]
  )
}

/** Undefined when the run holds no snapshot. */
export function fileStateAt({ dir, events }: Pick<Run, "dir" | "events">, seq: number): FileState | undefined {
  const snapshot = snapshotFor(events, seq)
  if (!snapshot) return undefined
  const earlier = eventsOf(events, "fs.snapshot").filter(({ clock }) => clock <= snapshot.clock)
  const mtimes = Object.fromEntries(earlier.flatMap(({ data }) => Object.entries(data.mtimes ?? {})))
  return { dir, seq: snapshot.seq, tree: snapshot.data.tree, mtimes }
}
