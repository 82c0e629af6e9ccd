// Where the text is in an event, and in what form each piece must be scanned.
import type { BodyPart, ReportedEvent, RequestWire, ResponseWire } from "../../../spec/events.ts"
import { isObject } from "../../../spec/json.ts"
import { type Finder, rewriteText } from "../../../spec/wire/edits.ts"
import { rewriteBody, rewriteJson } from "../../../spec/wire/rewrite.ts"
import type { Redactor } from "./redactor.ts"
import { CREDENTIAL_NAME } from "./rules.ts"

const TRAILING_KEY = /"(\w+)"\s*:\s*$/

export function rewriteValue<Value>(value: Value, find: Finder, key?: string): Value {
  if (typeof value === "string") return rewriteText(value, find, key) as Value
  if (Array.isArray(value)) return value.map((item) => rewriteValue(item, find, key)) as Value
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [rewriteText(name, find), rewriteValue(item, find, name)]),
  ) as Value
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

const rewriteBinary = (base64: string, find: Finder): string =>
  Buffer.from(rewriteText(Buffer.from(base64, "base64").toString("latin1"), find), "latin1").toString("base64")

function rewriteWire(wire: RequestWire | ResponseWire, find: Finder): object {
  const contentType = wire.headers["content-type"]
  const headers = rewriteValue(wire.headers, find)
  if (typeof wire.body === "string") {
    return {
      ...wire,
      headers,
      body: wire.base64 ? rewriteBinary(wire.body, find) : rewriteBody(wire.body, contentType, find),
    }
  }
  const body = wire.base64 ? [rewriteBinary(wire.body.join(""), find)] : rewriteParts(wire.body, contentType, find)
  return { ...wire, headers, body }
}

const wireOf = ({ data }: Pick<ReportedEvent, "data">): RequestWire | ResponseWire | undefined =>
  isObject(data.wire) && isObject(data.wire.headers) && data.wire.body ? (data.wire as RequestWire) : undefined

/** Applies a finder to all the text in an event's data. */
export function rewriteData(data: ReportedEvent["data"], find: Finder): ReportedEvent["data"] {
  const wire = wireOf({ data })
  return wire
    ? { ...rewriteValue({ ...data, wire: null }, find), wire: rewriteWire(wire, find) }
    : rewriteValue(data, find)
}

/** Takes credentials out of the headers and the query, and learns their values for wherever else they appear. */
function withoutCredentials(data: ReportedEvent["data"], redactor: Redactor): ReportedEvent["data"] {
  if (!isObject(data.wire) || !isObject(data.wire.headers)) return data
  const headers = Object.entries(data.wire.headers).filter(([name, value]) => {
    if (!CREDENTIAL_NAME.test(name)) return true
    redactor.learn(String(value).replace(/^(Bearer|Basic) /i, ""))
    return false
  })
  const wire = { ...data.wire, headers: Object.fromEntries(headers) }
  if (typeof data.path !== "string") return { ...data, wire }
  const path = data.path.replace(/(?<=[?&]([^=&?]+)=)[^&]+/g, (value, name) => {
    if (!CREDENTIAL_NAME.test(name)) return value
    redactor.learn(value)
    return redactor.placeholderFor("credential", value)
  })
  return { ...data, wire, path }
}

export const redactEvent = (event: ReportedEvent, redactor: Redactor): ReportedEvent => ({
  ...event,
  data: rewriteData(withoutCredentials(event.data, redactor), redactor.find),
})
