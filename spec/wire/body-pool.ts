// An agent resends its whole conversation on each turn. The pool recognises what it has seen before, so that only
// what is new is parsed, sent over the bus, scanned and stored.
import { isUtf8 } from "node:buffer"
import { hash } from "node:crypto"
import type { BodyPart } from "../events.ts"
import { type JsonObject, parseJson } from "../json.ts"
import { toStored } from "./encoding.ts"
import { charAt, type Span } from "./json-scan.ts"
import { scanUnit, type UnitSpan } from "./units.ts"

/** What no request has used for this many requests is forgotten. */
const MEMORY = 256

/** Where a run of segments was last stored. */
interface Place {
  request?: string
  index: number
  lastUse: number
}

interface Unit extends Place {
  readonly kind: UnitSpan["kind"]
  readonly key?: string
  readonly value: unknown
  readonly bytes: Buffer
  readonly segments: readonly (readonly [...Span, isLongString: boolean])[]
  /** The unit that followed it last time, which one comparison can confirm. */
  next?: Unit
}

export interface PooledBody {
  /** The parsed object. What was in an earlier body is the very same value. Absent when it is not a JSON object. */
  readonly json?: JsonObject
  /** The body as the parts of the request with this id. Call it once, in the order in which events are reported. */
  store(request: string): { body: BodyPart[]; base64?: true }
}

const digest = (bytes: Buffer): string => hash("sha1", bytes, "base64")

function isAt(unit: Unit, body: Buffer, at: number): boolean {
  const end = at + unit.bytes.length
  if (end > body.length || body.compare(unit.bytes, 0, unit.bytes.length, at, end) !== 0) return false
  // `10` is a prefix of `100`.
  return typeof unit.value !== "number" || ",}]".includes(charAt(body, end))
}

function segmentsOf(start: number, { end, longStrings = [] }: UnitSpan): Unit["segments"] {
  const cuts = [start, ...longStrings.flat(), end]
  return cuts
    .slice(1)
    .map((cut, index) => [(cuts[index] ?? 0) - start, cut - start, index % 2 === 1] as const)
    .filter(([from, to]) => from < to)
}

function assemble(units: readonly Unit[]): JsonObject {
  const fields: [string, unknown][] = []
  let list: unknown[] = []
  for (const { kind, key = "", value } of units) {
    if (kind === "element") list.push(value)
    else if (kind === "field") fields.push([key, value])
    else if (kind === "open") {
      list = []
      fields.push([key, list])
    }
  }
  return Object.fromEntries(fields)
}

type Part = string | [request: string, index: number, count: number]

function appendCopy(parts: Part[], request: string, index: number, count: number): void {
  const last = parts.at(-1)
  if (typeof last === "object" && last[0] === request && last[1] + last[2] === index) last[2] += count
  else parts.push([request, index, count])
}

export class BodyPool {
  readonly #units = new Map<string, Unit>()
  readonly #longStrings = new Map<string, Place>()
  #stored = 0

  /** Keeps no reference to the buffer, which the caller may use again. */
  read(body: Buffer): PooledBody {
    const units = this.#cut(body)
    if (units) return { json: assemble(units), store: (request) => ({ body: this.#store(request, units) }) }
    const { text, ...encoding } = toStored(body)
    return { store: () => ({ body: text === "" ? [] : [text], ...encoding }) }
  }

  #cut(body: Buffer): Unit[] | undefined {
    const units: Unit[] = []
    let last: Unit | undefined
    let at = 0
    while (last?.kind !== "end") {
      const inList = last?.kind === "open" || last?.kind === "element"
      const unit: Unit | undefined = last?.next && isAt(last.next, body, at) ? last.next : this.#scan(body, at, inList)
      if (!unit) return undefined
      if (last) last.next = unit
      units.push(unit)
      last = unit
      at += unit.bytes.length
    }
    return at === body.length ? units : undefined
  }

  #scan(body: Buffer, at: number, inList: boolean): Unit | undefined {
    const span = scanUnit(body, at, inList)
    if (!span) return undefined
    const bytes = body.subarray(at, span.end)
    const name = span.kind + digest(bytes)
    const known = this.#units.get(name)
    if (known) return known
    const value = span.valueStart === undefined ? null : parseJson(body.toString("utf8", span.valueStart, span.end))
    if (value === undefined || !isUtf8(bytes)) return undefined
    const { kind, key } = span
    // A copy, since the body's space is used again, and not from Node's pool, of which each unit would keep a slab alive.
    const unit = {
      kind,
      key,
      value,
      bytes: Buffer.alloc(bytes.length, bytes),
      segments: segmentsOf(at, span),
      index: 0,
      lastUse: this.#stored,
    }
    this.#units.set(name, unit)
    return unit
  }

  #store(request: string, units: readonly Unit[]): BodyPart[] {
    const parts: Part[] = []
    let count = 0
    for (const unit of units) {
      if (unit.request !== undefined && unit.request !== request) {
        appendCopy(parts, unit.request, unit.index, unit.segments.length)
      } else this.#storeSegments(parts, request, count, unit)
      unit.request = request
      unit.index = count
      unit.lastUse = this.#stored
      count += unit.segments.length
    }
    if (++this.#stored % MEMORY === 0) this.#forget()
    return parts
  }

  #storeSegments(parts: Part[], request: string, firstIndex: number, unit: Unit): void {
    for (const [offset, [start, end, isLongString]] of unit.segments.entries()) {
      const name = isLongString ? digest(unit.bytes.subarray(start, end)) : undefined
      const place = name === undefined ? undefined : this.#longStrings.get(name)
      if (place?.request !== undefined && place.request !== request) appendCopy(parts, place.request, place.index, 1)
      else parts.push(unit.bytes.toString("utf8", start, end))
      if (name) this.#longStrings.set(name, { request, index: firstIndex + offset, lastUse: this.#stored })
    }
  }

  #forget(): void {
    const isStale = (place: Place): boolean => place.lastUse < this.#stored - MEMORY
    for (const places of [this.#units, this.#longStrings]) {
      for (const [name, place] of places) if (isStale(place)) places.delete(name)
    }
    for (const unit of this.#units.values()) if (unit.next && isStale(unit.next)) unit.next = undefined
  }
}
