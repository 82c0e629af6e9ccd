// Where `replay --to SEQ` stops: at the first command or model answer that comes after that event.

import { misuse } from "../../spec/errors.ts"
import { isEvent, lastSeq, type TraceEvent } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { commandsOf } from "./commands.ts"
import { causeOf } from "./exchanges.ts"
import { playableExchanges } from "./tape.ts"

export interface StopPoint {
  /** The ids of the recorded requests that get no answer. */
  readonly unanswered: readonly string[]
  /** The recording as if it had ended there, to judge the replay by. */
  readonly upToThere: Run
}

/** Undefined when nothing that a replay repeats comes after the event. */
export function stopPoint(run: Run, seq: number): StopPoint | undefined {
  const last = lastSeq(run.events)
  if (!Number.isInteger(seq) || seq < 0 || seq > last)
    throw misuse(`--to takes the seq of an event, from 0 to ${last}. \`orca show\` lists them.`)
  const later = playableExchanges(run.events).filter(
    ({ request, response }) => !request.data.housekeeping && (response?.seq ?? 0) > seq,
  )
  const command = commandsOf(run.events).find(({ command }) => command.seq > seq)?.command
  const [first] = later
  if (!first && !command) return undefined
  const unanswered = later.map(({ request }) => request.id)
  const isAtRequest = first !== undefined && (!command || first.request.seq < command.seq)
  const events = run.events.flatMap((event): TraceEvent[] => {
    if (isAtRequest && isEvent(event, "fs.snapshot") && causeOf(event) === first.request.id)
      return [{ ...event, data: { ...event.data, reason: "end" } }]
    return event.seq <= seq && event.data.reason !== "end" ? [event] : []
  })
  return { unanswered, upToThere: { ...run, events, manifest: { ...run.manifest, exitCode: undefined } } }
}
