import { OrcaError } from "../errors.ts"
import { type BodyPart, type EventOf, eventsOf, type TraceEvent } from "../events.ts"
import { LIMITS } from "../limits.ts"

type Request = EventOf<"model.request" | "http.request">

const broken = (request: Request, what: string): OrcaError =>
  new OrcaError({ reason: "damaged", message: `The body of request ${request.seq} ${what}.` })

/** The parts that give segments `first` to `first + count` of a body. */
function slice(parts: readonly BodyPart[], first: number, count: number): BodyPart[] {
  const result: BodyPart[] = []
  let at = 0
  for (const part of parts) {
    const length = typeof part === "string" ? 1 : part[2]
    const from = Math.max(first - at, 0)
    const to = Math.min(first + count - at, length)
    if (from < to) result.push(typeof part === "string" ? part : [part[0], part[1] + from, to - from])
    at += length
  }
  return result
}

/** Rebuilds request bodies from their stored parts. */
export class RequestBodies {
  readonly #requests: Map<string, Request>
  /** The last few bodies, because the next one asked for is usually built on one of them. */
  readonly #recent = new Map<string, readonly string[]>()

  constructor(events: readonly TraceEvent[]) {
    this.#requests = new Map(eventsOf(events, "model.request", "http.request").map((event) => [event.id, event]))
  }

  segments(request: Request): readonly string[] {
    const segments: string[] = []
    const pending = request.data.wire.body.map((part) => ({ part, owner: request })).reverse()
    let size = 0
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { part } = next
      const ready = typeof part === "string" ? [part] : this.#recent.get(part[0])?.slice(part[1], part[1] + part[2])
      for (const segment of ready ?? []) {
        segments.push(segment)
        size += segment.length + 1
      }
      if (size > LIMITS.payloadBytes) throw broken(request, "is past the size limit")
      if (ready || typeof part === "string") continue
      const owner = this.#requests.get(part[0])
      if (!owner || owner.seq >= next.owner.seq) throw broken(request, "refers to a request that is not before it")
      for (const inner of slice(owner.data.wire.body, part[1], part[2]).reverse()) pending.push({ part: inner, owner })
    }
    this.#recent.set(request.id, segments)
    if (this.#recent.size > 128) this.#recent.delete(this.#recent.keys().next().value ?? "")
    return segments
  }

  text(request: Request): string {
    return this.segments(request).join("")
  }

  /** The body as the agent sent it, decompressed, redactions aside. */
  bytes(request: Request): Buffer {
    return Buffer.from(this.text(request), request.data.wire.base64 ? "base64" : "utf8")
  }
}
