import { readCounts } from "../../services/lib/network-counters.ts"
import { groupBy } from "../../spec/collections.ts"
import { eventsOf, type TraceEvent } from "../../spec/events.ts"
import type { Blocked, Enclosure } from "./enclosure.ts"

/** All that was kept from happening during a run: what the enclosure saw, and the commands that found no way out. */
export function blockedDuring(events: readonly TraceEvent[], enclosure: Enclosure): Blocked {
  const notes = eventsOf(events, "replay.note").filter(({ data }) => data.kind === "blocked")
  const commands = [...groupBy(notes, ({ data }) => data.message)].map(([command, same]) => ({
    target: `the connections of \`${command}\``,
    count: same.length,
  }))
  const { network, writes } = enclosure.blocked()
  const counts = enclosure.networkCounters && commands.length === 0 ? readCounts(enclosure.networkCounters) : undefined
  const count = counts ? counts.refused + counts.unrouted : 0
  const others = count > 0 ? [{ target: "connections that no recorded command accounts for", count }] : []
  return { network: [...commands, ...network, ...others], writes }
}
