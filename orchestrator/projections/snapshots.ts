import { type EventOf, eventsOf, isEvent, type TraceEvent } from "../../spec/events.ts"
import { promptOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { commandsOf } from "./commands.ts"
import { causeOf, type ModelExchange, turnsOf } from "./exchanges.ts"

/** A point from which a run can be forked: a whole conversation, and the files as they then were. */
export interface Checkpoint {
  /** Of the model request. */
  readonly seq: number
  /** Counts the run's model requests from 1. */
  readonly turn: number
  readonly conversation: string
  readonly messageCount: number
  /** Absent when the run was recorded, or came, without files. */
  readonly tree?: string
  /** What the request brought: a prompt, or the results of these tools. */
  readonly after: string
}

/**
 * The snapshot taken for each model request, by the request's id, where it proves something: no command was running,
 * no other conversation had a tool at work, and the response waited for it.
 */
export function settledSnapshots(events: readonly TraceEvent[]): Map<string, EventOf<"fs.snapshot">> {
  const commands = new Set(commandsOf(events).map(({ command }) => command.id))
  const answered = new Set(eventsOf(events, "tool.result").map(causeOf))
  const late = new Set(
    eventsOf(events, "model.response").flatMap((response) => (response.data.snapshotLate ? causeOf(response) : [])),
  )
  const busy = new Set<string>()
  const quietRequests = new Set<string>()
  const settled = new Map<string, EventOf<"fs.snapshot">>()
  for (const event of events) {
    if (commands.has(event.id) || answered.has(event.id)) busy.add(event.id)
    else if (isEvent(event, "shell.result", "tool.result")) busy.delete(causeOf(event))
    else if (isEvent(event, "model.request") && busy.size === 0 && !late.has(event.id)) quietRequests.add(event.id)
    else if (isEvent(event, "fs.snapshot") && quietRequests.has(causeOf(event))) settled.set(causeOf(event), event)
  }
  return settled
}

export const snapshotAt = (
  events: readonly TraceEvent[],
  reason: "start" | "end",
): EventOf<"fs.snapshot"> | undefined =>
  eventsOf(events, "fs.snapshot").findLast((snapshot) => snapshot.data.reason === reason)

const whatRequestBrought = ({ request, results }: ModelExchange): string =>
  promptOf(request.data.added) ||
  (results.length > 0 ? `results of ${results.map(({ data }) => data.name ?? data.callId).join(", ")}` : "")

export function checkpointsOf({ events, manifest }: Run): Checkpoint[] {
  const snapshots = settledSnapshots(events)
  return turnsOf(events).flatMap((exchange, index) => {
    const { id, seq, data } = exchange.request
    const tree = snapshots.get(id)?.data.tree
    if (!tree && manifest.layers.includes("fswatch") && !manifest.snapshotsLeftOut) return []
    const { conversation, messageCount } = data
    return [
      { seq, turn: index + 1, conversation, messageCount, tree, after: whatRequestBrought(exchange).slice(0, 200) },
    ]
  })
}
