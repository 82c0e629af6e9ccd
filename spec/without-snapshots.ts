import { isEvent, type TraceEvent } from "./events.ts"
import { omit } from "./json.ts"
import type { Manifest } from "./manifest.ts"

/** The event as it reads once `fs/` is gone. It keeps its place, since forks and people name events by number. */
export function withoutSnapshots(event: TraceEvent): TraceEvent {
  if (isEvent(event, "fs.snapshot")) return { ...event, type: "fs.dropped", data: { summary: "snapshot removed" } }
  return isEvent(event, "fs.change") ? { ...event, data: omit(event.data, ["before", "after"]) } : event
}

/** A run that travelled without its snapshots has its log unchanged, so the events are amended as they are read. */
export const eventsAsHeld = ({ snapshotsLeftOut }: Manifest, events: Iterable<TraceEvent>): TraceEvent[] =>
  snapshotsLeftOut ? Array.from(events, withoutSnapshots) : [...events]
