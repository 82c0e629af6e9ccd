// HAR 1.2: a run's HTTP traffic, for a browser's network panel or a proxy.
import { STATUS_CODES } from "node:http"
import type { Entry, Header, Request, Response, Timings } from "har-format"
import type { ResponseWire } from "../../spec/events.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { RequestBodies } from "../../spec/wire/bodies.ts"
import { VERSION } from "../package-info.ts"
import { type Exchange, exchangesOf } from "../projections/exchanges.ts"
import { parentOf, type Subject } from "./subject.ts"

const UNKNOWN_SIZE = -1
const COMMON = { httpVersion: "HTTP/1.1", cookies: [], headersSize: UNKNOWN_SIZE }

const headerList = (headers: Readonly<Record<string, string>> = {}): Header[] =>
  Object.entries(headers).map(([name, value]) => ({ name, value }))

function urlOf({ routes }: Manifest, { request: { data } }: Exchange): URL {
  const base = routes[data.route] ?? `https://${data.wire.headers.host ?? data.route}`
  return URL.parse(`${URL.parse(base)?.origin}${data.path}`) ?? new URL("about:invalid")
}

function requestOf(url: URL, { request: { data } }: Exchange, text: string): Request {
  const { headers, base64 } = data.wire
  const mimeType = headers["content-type"] ?? "application/octet-stream"
  return {
    ...COMMON,
    method: data.method,
    url: url.href,
    headers: headerList(headers),
    queryString: [...url.searchParams].map(([name, value]) => ({ name, value })),
    // HAR has no way to mark a request's body as base64.
    postData: text ? { mimeType, text, comment: base64 ? "The text is base64." : undefined } : undefined,
    bodySize: data.bytes,
  }
}

function responseOf({ response }: Exchange, wire: ResponseWire | undefined): Response {
  const { status = 0, ending, error } = response?.data ?? {}
  return {
    ...COMMON,
    status,
    statusText: STATUS_CODES[status] ?? "",
    headers: headerList(wire?.headers),
    content: {
      size: Buffer.byteLength(wire?.body ?? "", wire?.base64 ? "base64" : "utf8"),
      mimeType: wire?.headers["content-type"] ?? "x-unknown",
      text: wire?.body,
      encoding: wire?.base64 ? "base64" : undefined,
    },
    redirectURL: wire?.headers.location ?? "",
    bodySize: UNKNOWN_SIZE,
    comment: ending === "complete" ? undefined : (error?.message ?? ending ?? "No response was recorded."),
  }
}

function timingsOf({ response }: Exchange): Timings & { send: number } {
  const total = response?.data.durationMs ?? 0
  const wait = Math.min(response?.data.wire?.timing[0]?.[0] ?? total, total)
  return { send: 0, wait, receive: total - wait }
}

/** An entry at a time: each request is whole here, so the file grows with the square of a conversation. */
export function* harOf(subject: Subject): Generator<string> {
  const { manifest, events } = subject.run
  const bodies = new RequestBodies(events)
  // A replay keeps no copy of a response that it served from the recording.
  const recorded = exchangesOf(parentOf(subject, subject.run)?.events ?? [])
  const responses = new Map(recorded.map(({ request, response }) => [request.id, response]))
  yield `{"log":{"version":"1.2","creator":${JSON.stringify({ name: "orca", version: VERSION })},"entries":[\n`
  for (const [index, exchange] of exchangesOf(events).entries()) {
    const { request, response } = exchange
    const { served } = request.data
    const original = served?.from === "tape" ? responses.get(served.recorded ?? "") : undefined
    const entry: Entry & { _seq: number } = {
      _seq: request.seq,
      startedDateTime: request.time,
      time: response?.data.durationMs ?? 0,
      request: requestOf(urlOf(manifest, exchange), exchange, bodies.text(request)),
      response: responseOf(exchange, response?.data.wire ?? original?.data.wire),
      cache: {},
      timings: timingsOf(exchange),
    }
    yield `${index > 0 ? ",\n" : ""}${JSON.stringify(entry)}`
  }
  yield "\n]}}\n"
}
