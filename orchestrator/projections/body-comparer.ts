// Whether requests of two runs had the same bytes, without going through the whole conversation again for each.
import type { BodyPart, TraceEvent } from "../../spec/events.ts"
import { untagged } from "../../spec/placeholder.ts"
import { RequestBodies } from "../../spec/wire/bodies.ts"
import type { Exchange } from "./exchanges.ts"

type Request = Exchange["request"]

/** In place of the index of the first segment that differs. */
const NONE = Number.POSITIVE_INFINITY

const isSame = (a: string, b: string | undefined): boolean =>
  b !== undefined && (a === b || untagged(a) === untagged(b))

export class BodyComparer {
  readonly #bodies: readonly [RequestBodies, RequestBodies]
  /** By the ids of two requests that have been compared. */
  readonly #firstDifferences = new Map<string, number>()

  constructor(recorded: readonly TraceEvent[], live: readonly TraceEvent[]) {
    this.#bodies = [new RequestBodies(recorded), new RequestBodies(live)]
  }

  areSame(recorded: Request, live: Request): boolean {
    if (recorded.data.bytes !== live.data.bytes) return false
    const first = this.#fromParts(recorded.data.wire.body, live.data.wire.body) ?? this.#fromSegments(recorded, live)
    this.#firstDifferences.set(`${recorded.id} ${live.id}`, first)
    return first === NONE
  }

  /** Undefined unless both are stored alike, and repeat only what has been compared. */
  #fromParts(recorded: readonly BodyPart[], live: readonly BodyPart[]): number | undefined {
    if (recorded.length !== live.length) return undefined
    let at = 0
    for (const [index, part] of recorded.entries()) {
      const twin = live[index] as BodyPart
      if (typeof part === "string" && typeof twin === "string") {
        if (!isSame(part, twin)) return at
        at++
        continue
      }
      if (typeof part === "string" || typeof twin === "string") return undefined
      const [id, first, count] = part
      const known = this.#firstDifferences.get(`${id} ${twin[0]}`)
      if (known === undefined || known < first || twin[1] !== first || twin[2] !== count) return undefined
      if (known < first + count) return at + known - first
      at += count
    }
    return NONE
  }

  #fromSegments(recorded: Request, live: Request): number {
    const [before, after] = [this.#bodies[0].segments(recorded), this.#bodies[1].segments(live)]
    const first = before.findIndex((segment, index) => !isSame(segment, after[index]))
    return first >= 0 ? first : before.length === after.length ? NONE : before.length
  }
}
