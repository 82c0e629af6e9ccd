// What happens to events between the bus and the disk. No I/O here.
import { messageOf } from "../../spec/errors.ts"
import { ReportedEvent } from "../../spec/events.ts"
import { problemWith, problemWithData } from "../../spec/validation.ts"
import { redactEvent, redactEvents } from "../lib/redaction/events.ts"
import type { Redactor } from "../lib/redaction/redactor.ts"

function gapFor(event: ReportedEvent, problem: string, redactor: Redactor): ReportedEvent {
  const message = `A ${event.type} event could not be stored: ${problem}`
  return redactEvent({ ...event, type: "gap", data: { reason: "invalid-event", message, lost: true } }, redactor)
}

function redacted(events: readonly ReportedEvent[], redactor: Redactor): ReportedEvent[] {
  try {
    return redactEvents(events, redactor)
  } catch (cause) {
    return events.flatMap((event) =>
      events.length === 1 ? gapFor(event, messageOf(cause), redactor) : redacted([event], redactor),
    )
  }
}

/** Redacts and checks. An event that cannot be stored leaves a gap in its place. */
export const storable = (events: readonly ReportedEvent[], redactor: Redactor): ReportedEvent[] =>
  redacted(events, redactor).map((event) => {
    const problem = problemWith(ReportedEvent, event) ?? problemWithData(event.type, event.data)
    return problem ? gapFor(event, problem, redactor) : event
  })
