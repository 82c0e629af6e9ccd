// What happens to each event between the bus and the disk. No I/O here.
import { messageOf } from "../../spec/errors.ts"
import { type BlobRef, ReportedEvent, type StoredEvent } from "../../spec/events.ts"
import { sha256 } from "../../spec/integrity.ts"
import { LIMITS } from "../../spec/limits.ts"
import { problemWith, problemWithData } from "../../spec/validation.ts"
import { redactEvent } from "../lib/redaction/events.ts"
import type { Redactor } from "../lib/redaction/redactor.ts"

export interface Prepared {
  readonly event: ReportedEvent
  readonly line: string
  /** JSON text by its hash. */
  readonly blobs: ReadonlyMap<string, string>
}

/** Blobs are named after redaction: the hash of text with a secret in it would let a guess be tested. */
function spill(event: ReportedEvent, seq: number): Prepared {
  const data: Record<string, unknown> = {}
  const spilled: Record<string, BlobRef> = {}
  const blobs = new Map<string, string>()
  for (const [field, value] of Object.entries(event.data)) {
    const json = JSON.stringify(value) ?? ""
    const bytes = Buffer.byteLength(json)
    if (bytes <= LIMITS.inlineBytes) data[field] = value
    else {
      const blob = sha256(json)
      spilled[field] = { blob, bytes }
      blobs.set(blob, json)
    }
  }
  const stored: StoredEvent = { seq, ...event, data, ...(blobs.size > 0 && { spilled }) }
  return { event, line: JSON.stringify(stored), blobs }
}

function validated(event: ReportedEvent): ReportedEvent {
  const problem = problemWith(ReportedEvent, event) ?? problemWithData(event.type, event.data)
  if (problem) throw new Error(problem)
  return event
}

/** An event that cannot be stored leaves a gap in its place. */
export function prepare(event: ReportedEvent, seq: number, redactor: Redactor): Prepared {
  try {
    return spill(validated(redactEvent(event, redactor)), seq)
  } catch (cause) {
    const message = `A ${event.type} event could not be stored: ${messageOf(cause)}`
    const gap = { ...event, type: "gap", data: { reason: "invalid-event", message, lost: true } }
    return spill(redactEvent(gap, redactor), seq)
  }
}
