// Takes secrets and chosen text out of the pieces of one run, and notes where they were. No I/O here.
import { isUtf8 } from "node:buffer"
import { sideOf } from "../../services/lib/redaction/events.ts"
import type { Side } from "../../services/lib/redaction/redactor.ts"
import { Rewriter } from "../../services/lib/redaction/walk.ts"
import type { TraceEvent } from "../../spec/events.ts"
import { PLACEHOLDER } from "../../spec/placeholder.ts"
import { applyEdits, type Finder } from "../../spec/wire/edits.ts"

const BASE64 = /^(?:data:[\w/+.-]+;base64,)?(?=[A-Za-z0-9+/]{64})/

/** A place in a run that holds a secret. The value itself is never reported. */
export interface Finding {
  readonly part: "manifest" | "events" | "snapshots" | "history" | "comparisons"
  /** An event's number and type, a file's path, or a comparison's id. */
  readonly place: string
  readonly rules: readonly string[]
  /** False for content that cannot be changed without breaking it, such as a binary file. */
  readonly isCleanable: boolean
}

export type Place = Pick<Finding, "part" | "place">

export class Cleaner {
  /** Grows whenever something is found. */
  noted = 0
  readonly #findings = new Map<string, Finding>()

  /** `literals` are also looked for where no finder reaches: in numbers, in base64 and in UTF-16. */
  constructor(
    private readonly finderFor: (side: Side) => Finder,
    private readonly literals: readonly string[] = [],
    /** How content that cannot be rewritten is read. */
    private readonly textOf: (bytes: Buffer) => string = String,
  ) {}

  get findings(): Finding[] {
    return [...this.#findings.values()]
  }

  event(event: TraceEvent): TraceEvent {
    const at: Place = { part: "events", place: `${event.seq} (${event.type})` }
    const inBase64 = (base64: string): string => this.bytes(Buffer.from(base64, "base64"), at).toString("base64")
    const data = new Rewriter(this.#noting(sideOf(event), at), inBase64).data(event.data)
    const rest = this.literals.length > 0 ? JSON.stringify(data).replace(PLACEHOLDER, "") : ""
    if (this.literals.some((literal) => rest.includes(literal))) this.#note(at, ["scrubbed"], false)
    return { ...event, data }
  }

  value<Value>(value: Value, at: Place, side: Side = "files"): Value {
    return new Rewriter(this.#noting(side, at)).value(value)
  }

  /** A file's name as it will be, without a finding. */
  name(name: string): string {
    return applyEdits(name, this.finderFor("files")(name))
  }

  /** Gives back the very same buffer when it is clean, or binary. */
  bytes(bytes: Buffer, at: Place): Buffer {
    if (bytes.includes(0)) {
      this.#note(at, this.#rulesIn(bytes), false)
      return bytes
    }
    const encoding = isUtf8(bytes) ? "utf8" : "latin1"
    const text = bytes.toString(encoding)
    const edits = this.#noting("files", at)(text)
    const cleaned = edits.length === 0 ? bytes : Buffer.from(applyEdits(text, edits), encoding)
    if (encoding === "latin1" && this.#holdsLiteral(cleaned)) this.#note(at, ["scrubbed"], false)
    return cleaned
  }

  /** For content that can only be kept whole or dropped. Returns whether it is clean. */
  inspect(bytes: Buffer, at: Place): boolean {
    const rules = this.#rulesIn(bytes)
    this.#note(at, rules, true)
    return rules.length === 0
  }

  #rulesIn(bytes: Buffer): string[] {
    const rules = this.finderFor("files")(this.textOf(bytes)).map(({ text }) => ruleOf(text))
    return bytes.includes(0) && this.#holdsLiteral(bytes) ? [...rules, "scrubbed"] : rules
  }

  noteUnreadable(at: Place): void {
    this.#note(at, ["unreadable"], true)
  }

  #holdsLiteral(bytes: Buffer): boolean {
    return this.literals.some((literal) => bytes.includes(literal) || bytes.includes(literal, 0, "utf16le"))
  }

  #noting(side: Side, at: Place): Finder {
    const find = this.finderFor(side)
    return (text, field) => {
      const edits = find(text, field)
      this.#note(
        at,
        edits.map(({ text: name }) => ruleOf(name)),
        true,
      )
      const lead = this.literals.length > 0 ? BASE64.exec(text) : null
      if (lead && this.#holdsLiteral(Buffer.from(text.slice(lead[0].length), "base64")))
        this.#note(at, ["scrubbed"], false)
      return edits
    }
  }

  #note({ part, place }: Place, rules: readonly string[], isCleanable: boolean): void {
    if (rules.length === 0) return
    this.noted++
    const key = `${part} ${isCleanable} ${place}`
    const all = new Set([...(this.#findings.get(key)?.rules ?? []), ...rules])
    this.#findings.set(key, { part, place, rules: [...all], isCleanable })
  }
}

const ruleOf = (placeholder: string): string => placeholder.split(":")[1] ?? "custom"
