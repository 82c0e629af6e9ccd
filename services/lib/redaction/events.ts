// Redacts events of any type. A type that is not named here counts as the user's own, where the most rules apply.
import type { ReportedEvent } from "../../../spec/events.ts"
import { isObject } from "../../../spec/json.ts"
import { hasPlaceholder } from "../../../spec/placeholder.ts"
import { CREDENTIAL_NAME } from "./names.ts"
import type { Redactor, Side } from "./redactor.ts"
import { Rewriter } from "./walk.ts"

type Data = ReportedEvent["data"]

const SIDES: Readonly<Record<string, Side>> = {
  "model.request": "sent",
  "http.request": "sent",
  "tool.result": "sent",
  "model.response": "model",
  "tool.call": "model",
  "http.response": "server",
}

export const sideOf = ({ type }: Pick<ReportedEvent, "type">): Side =>
  (Object.hasOwn(SIDES, type) && SIDES[type]) || "local"

function secretsInHeader(name: string, value: string): string[] {
  if (/cookie/i.test(name)) {
    const pairs = value.split(/^set/i.test(name) ? /;[^,]*(?:,|$)/ : ";")
    return pairs.flatMap((pair) => /=(\S{16,})/.exec(pair)?.[1] ?? [])
  }
  const [, scheme, token = value] = /^(\w+) (\S+)$/.exec(value) ?? []
  const login = scheme?.toLowerCase() === "basic" ? Buffer.from(token, "base64").toString() : ""
  return [token, login.slice(login.indexOf(":") + 1)]
}

/** Takes credentials out of the headers and the query, and learns their values for wherever else they appear. */
function withoutCredentials(data: Data, redactor: Redactor): Data {
  if (!isObject(data.wire) || !isObject(data.wire.headers)) return data
  const headers = Object.entries(data.wire.headers).filter(([name, value]) => {
    if (!CREDENTIAL_NAME.test(name)) return true
    for (const secret of secretsInHeader(name, String(value))) redactor.learn(secret)
    return false
  })
  const wire = { ...data.wire, headers: Object.fromEntries(headers) }
  if (typeof data.path !== "string") return { ...data, wire }
  const path = data.path.replace(/([?&])([^=&?]+)=([^&]+)/g, (pair, lead, name, value) => {
    if (!CREDENTIAL_NAME.test(name) || hasPlaceholder(value)) return pair
    redactor.learn(new URLSearchParams(pair).get(name) ?? value)
    return `${lead}${name}=${redactor.placeholderFor("credential", value)}`
  })
  return { ...data, wire, path }
}

/** Events that arrive together are redacted together: what a later one gives away is taken out of the earlier too. */
export function redactEvents<Event extends ReportedEvent>(events: readonly Event[], redactor: Redactor): Event[] {
  let lastToTeach = -1
  return events
    .map((event, index) => {
      const known = redactor.knownCount
      const data = new Rewriter(redactor.finder(sideOf(event))).data(withoutCredentials(event.data, redactor))
      if (redactor.knownCount > known) lastToTeach = index
      return { ...event, data }
    })
    .map((event, index) =>
      index > lastToTeach
        ? event
        : { ...event, data: new Rewriter(redactor.knownFinder(sideOf(event))).data(event.data) },
    )
}

export const redactEvent = (event: ReportedEvent, redactor: Redactor): ReportedEvent =>
  redactEvents([event], redactor)[0] as ReportedEvent

/** For what is no event, such as the manifest. */
export const redactValue = <Value>(value: Value, redactor: Redactor): Value =>
  new Rewriter(redactor.knownFinder("local")).value(new Rewriter(redactor.finder("local")).value(value))
