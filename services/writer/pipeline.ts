// What happens to events between the bus and the disk. No I/O here.
import { messageOf } from "../../spec/errors.ts"
import { ReportedEvent } from "../../spec/events.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { problemWith, problemWithData, problemWithField } from "../../spec/validation.ts"
import { redactEvent, redactEvents, redactValue } from "../lib/redaction/events.ts"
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

/** A user's pattern for hex keys also fits a snapshot's id. Text whose form the format fixes is no secret, and goes back. */
function withFixedFields(event: ReportedEvent, original: ReportedEvent["data"] = {}): ReportedEvent {
  const fixed = Object.entries(original).filter(
    ([field, value]) =>
      typeof value === "string" &&
      value !== event.data[field] &&
      problemWithField(event.type, field, event.data[field]) &&
      !problemWithField(event.type, field, value),
  )
  return fixed.length === 0 ? event : { ...event, data: { ...event.data, ...Object.fromEntries(fixed) } }
}

/** Redacts and checks. An event that cannot be stored leaves a gap in its place. */
export const storable = (events: readonly ReportedEvent[], redactor: Redactor): ReportedEvent[] =>
  redacted(events, redactor).map((clean, index) => {
    const event = withFixedFields(clean, events[index]?.data)
    const problem = problemWith(ReportedEvent, event) ?? problemWithData(event.type, event.data)
    return problem ? gapFor(event, problem, redactor) : event
  })

export function redactManifest(manifest: Manifest, redactor: Redactor): Manifest {
  const { id, mode, status, parent, startedAt, layers, fork } = manifest
  const clean = redactValue(manifest, redactor)
  const agent = { ...clean.agent, adapter: manifest.agent.adapter, stdin: manifest.agent.stdin }
  return { ...clean, id, mode, status, parent, startedAt, layers, fork, agent }
}
