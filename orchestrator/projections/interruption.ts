// A recording that was cut short is replayed as far as it goes: the agent is bound to ask for more after that.
import { eventsOf, isEvent } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { exchangesOf } from "./exchanges.ts"
import { playableExchanges } from "./tape.ts"

export interface Judged {
  readonly recorded: Run
  readonly live: Run
  readonly notes: readonly string[]
}

/** As a shell reports an end by SIGHUP, SIGINT, SIGKILL or SIGTERM. */
const KILLED = [129, 130, 137, 143]

/** The clock up to which the model's traffic is whole, if the recording was interrupted. */
function interruptedAt({ events }: Run): number | undefined {
  const death = eventsOf(events, "gap").find(
    ({ data }) => data.reason === "worker-died" && data.message.startsWith("The proxy "),
  )
  const end = eventsOf(events, "run.end")[0]?.data
  return death?.clock ?? (!end || end.signal || KILLED.includes(end.exitCode) ? Infinity : undefined)
}

/** The two runs as they are to be compared. They are cut only if the replay did get to the interruption. */
export function asFarAsRecorded(recorded: Run, live: Run): Judged {
  const whole = { recorded, live, notes: [] }
  const cut = interruptedAt(recorded)
  if (cut === undefined) return whole
  const events = recorded.events.filter(
    (event) => event.clock < cut && !(isEvent(event, "fs.snapshot") && event.data.reason === "end"),
  )
  const requests = exchangesOf(live.events).map(({ request }) => request)
  const served = requests.filter(({ data }) => data.served?.from === "tape")
  const used = new Set(served.map(({ data }) => data.served?.recorded))
  const expected = playableExchanges(events).filter(({ request }) => !request.data.housekeeping)
  if (!expected.every(({ request }) => used.has(request.id))) return whole
  const last = expected.at(-1)?.response?.seq
  const beyond = new Set(requests.filter(({ data }) => data.served?.from === "refused").map(({ id }) => id))
  return {
    recorded: { ...recorded, events, manifest: { ...recorded.manifest, exitCode: undefined } },
    live: { ...live, events: live.events.filter(({ id }) => !beyond.has(id)) },
    notes:
      last === undefined
        ? []
        : [`The recording was interrupted, and was replayed as far as it goes: to event ${last}.`],
  }
}
