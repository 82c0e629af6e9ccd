// Where the text is in an event of any type, and in what form each piece must be scanned.
import type { BodyPart, ReportedEvent } from "../../../spec/events.ts"
import { asObject, asString, isObject, type JsonObject } from "../../../spec/json.ts"
import { type Edit, type Finder, isJsonInText, rewriteText } from "../../../spec/wire/edits.ts"
import { rewriteBody, rewriteJson } from "../../../spec/wire/rewrite.ts"

/** Gives back base64 for base64. */
export type BinaryRewriter = (base64: string) => string

const TRAILING_KEY = /"(\w+)"\s*:\s*$/

/** The one edit that turns a text into another. */
function difference(before: string, after: string): Edit[] {
  if (before === after) return []
  const most = Math.min(before.length, after.length)
  let [start, fromEnd] = [0, 0]
  while (start < most && before[start] === after[start]) start++
  while (fromEnd < most - start && before.at(-1 - fromEnd) === after.at(-1 - fromEnd)) fromEnd++
  return [{ start, end: before.length - fromEnd, text: after.slice(start, after.length - fromEnd) }]
}

/** Reads JSON inside a string as its reader will, so that a secret has one placeholder however it is escaped. */
const throughJson =
  (find: Finder): Finder =>
  (text, key = "") =>
    isJsonInText(text, key) ? difference(text, rewriteJson(text, find)) : find(text, key)

const inBinary =
  (find: Finder): BinaryRewriter =>
  (base64) => {
    const text = Buffer.from(base64, "base64").toString("latin1")
    const rewritten = rewriteText(text, find, "data")
    return rewritten === text ? base64 : Buffer.from(rewritten, "latin1").toString("base64")
  }

function rewriteParts(parts: readonly BodyPart[], contentType: string | undefined, find: Finder): BodyPart[] {
  const [only] = parts
  if (parts.length === 1 && typeof only === "string") return [rewriteBody(only, contentType, find)]
  return parts.map((part, index) => {
    const before = parts[index - 1]
    const key = typeof before === "string" ? TRAILING_KEY.exec(before.slice(-64))?.[1] : undefined
    return typeof part === "string" ? rewriteJson(part, find, key) : part
  })
}

/** Applies a finder to all the text in a value. It knows two forms: `wire`, and `text` beside `base64: true`. */
export class Rewriter {
  readonly #find: Finder

  constructor(
    find: Finder,
    private readonly binary: BinaryRewriter = inBinary(find),
  ) {
    this.#find = throughJson(find)
  }

  /** The names of an event's own fields are the format's, and stay. */
  data(data: ReportedEvent["data"]): ReportedEvent["data"] {
    const field = (name: string): unknown =>
      name === "wire" && isObject(data.wire) ? this.#wire(data.wire) : this.#field(data, name)
    return Object.fromEntries(Object.keys(data).map((name) => [name, field(name)]))
  }

  value<Value>(value: Value, key?: string): Value {
    if (typeof value === "string") return rewriteText(value, this.#find, key) as Value
    if (Array.isArray(value)) {
      // In a command line, a flag names the argument after it.
      const nameOf = (index: number): string | undefined => /^--[\w-]+$/.exec(asString(value[index - 1]) ?? "")?.[0]
      return value.map((item, index) =>
        typeof item === "number" ? item : this.value(item, nameOf(index) ?? key),
      ) as Value
    }
    if (!isObject(value)) return value
    return Object.fromEntries(
      Object.keys(value).map((name) => [rewriteText(name, this.#find, "id"), this.#field(value, name)]),
    ) as Value
  }

  #field(object: JsonObject, name: string): unknown {
    const item = object[name]
    const isBytes = object.base64 === true && name === "text" && typeof item === "string"
    return isBytes ? this.binary(item) : this.value(item, name)
  }

  #wire({ body, ...rest }: JsonObject): JsonObject {
    const contentType = asString(asObject(rest.headers)["content-type"])
    const rewritten = (): unknown => {
      if (typeof body === "string") return rest.base64 ? this.binary(body) : rewriteBody(body, contentType, this.#find)
      if (!Array.isArray(body)) return this.value(body)
      return rest.base64 ? [this.binary(body.join(""))] : rewriteParts(body, contentType, this.#find)
    }
    return { ...this.value(rest), body: rewritten() }
  }
}
