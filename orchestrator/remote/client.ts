// Calls a gateway. It is built on `http.request`, which follows no redirect and streams both ways.
import type { IncomingMessage } from "node:http"
import type { Readable } from "node:stream"
import * as Schema from "effect/Schema"
import { openUpstream } from "../../services/lib/upstream.ts"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { Refusal } from "../../spec/gateway.ts"
import { parseJson } from "../../spec/json.ts"
import type { Destination } from "./destination.ts"

/** A gateway is silent while it verifies and scans an upload. */
const LONGEST_SILENCE_MS = 15 * 60_000
/** Some proxies never answer `Expect`. */
const CONTINUE_ANYWAY_MS = 3000
const LARGEST_ANSWER = 16 * 2 ** 20

export interface Call {
  readonly method: "GET" | "PUT"
  readonly path: string
  readonly headers?: Readonly<Record<string, string>>
  /** Opened once the gateway has agreed to take it. */
  readonly body?: () => Readable
  readonly signal?: AbortSignal
}

async function readJson(response: IncomingMessage): Promise<unknown> {
  let text = ""
  for await (const chunk of response.setEncoding("utf8")) {
    text += chunk
    if (text.length > LARGEST_ANSWER) return undefined
  }
  return parseJson(text)
}

const notAGateway = (url: string, what: string): OrcaError =>
  new OrcaError({ reason: "bad-gateway", message: `${url} answered ${what}. Is it an \`orca serve\`?` })

async function refusalIn(response: IncomingMessage, url: string): Promise<OrcaError> {
  const { statusCode = 0 } = response
  if (statusCode >= 300 && statusCode < 400) {
    const message = `${url} answered with a redirect, which a key never follows. Give the gateway's own URL.`
    return new OrcaError({ reason: "redirect", message })
  }
  const body = await readJson(response).catch(() => undefined)
  if (!Schema.is(Refusal)(body)) return notAGateway(url, `with status ${statusCode}`)
  return new OrcaError({ reason: body.error.reason, message: `${url} refused: ${body.error.message}` })
}

/** Resolves with a successful response, whose body is still to be read. */
export async function callGateway({ url, key }: Destination, call: Call): Promise<IncomingMessage> {
  const { method, path, body, signal } = call
  signal?.throwIfAborted()
  const headers = { ...call.headers, authorization: `Bearer ${key}`, ...(body && { expect: "100-continue" }) }
  const base = new URL(url).pathname.replace(/\/$/, "")
  const request = (await openUpstream(url)).request(method, base + path, Object.entries(headers).flat())
  signal?.addEventListener("abort", () => request.destroy(), { once: true })
  request.setTimeout(LONGEST_SILENCE_MS, () => request.destroy(new Error("it fell silent")))
  let sending: Readable | undefined
  const send = (): void => {
    if (!body || sending) return
    sending = body().on("error", (cause) => request.destroy(cause))
    sending.pipe(request)
  }
  const impatience = setTimeout(send, CONTINUE_ANYWAY_MS)
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request.on("response", resolve).on("continue", send)
    request.on("error", (cause) =>
      reject(new OrcaError({ reason: "unreachable", message: `The call to ${url} failed: ${messageOf(cause)}` })),
    )
    if (body) request.flushHeaders()
    else request.end()
  }).finally(() => {
    clearTimeout(impatience)
    request.off("continue", send)
    sending
      ?.removeAllListeners("error")
      .on("error", () => {})
      .destroy()
  })
  if (response.statusCode === 200 || response.statusCode === 201) return response
  throw await refusalIn(response, url).finally(() => request.destroy())
}

export async function askGateway<Value>(
  destination: Destination,
  call: Call,
  schema: Schema.Codec<Value>,
): Promise<Value> {
  const answer = await readJson(await callGateway(destination, call))
  if (Schema.is(schema)(answer)) return answer
  throw notAGateway(destination.url, "with something that orca does not understand")
}
