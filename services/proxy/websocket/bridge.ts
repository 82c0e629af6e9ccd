// With a tape, the proxy is the other end of the agent's WebSocket. Each call becomes the plain HTTP call that it
// stands for and goes in by the front door, so matching, ordering, pacing and forking know of one transport only.
import { randomBytes } from "node:crypto"
import { once } from "node:events"
import { request as httpRequest, type IncomingMessage } from "node:http"
import { text } from "node:stream/consumers"
import { createParser } from "eventsource-parser"
import { type WebSocket, WebSocketServer } from "ws"
import { History, isWarmUp } from "../../../spec/dialects/responses/history.ts"
import { readResponse } from "../../../spec/dialects/responses/response.ts"
import { asObject, type JsonObject, omit, parseJson } from "../../../spec/json.ts"
import { LIMITS } from "../../../spec/limits.ts"
import { asEventFrame, callHeaders, endsResponse } from "./events.ts"
import type { Upgrade } from "./upgrade.ts"

/** A stored response can be named from a later connection. */
const history = new History()

function warmUpEvents({ model }: JsonObject): string[] {
  const response = { id: `resp_${randomBytes(12).toString("hex")}`, object: "response", model, output: [] }
  return [
    { type: "response.created", sequence_number: 0, response: { ...response, status: "in_progress" } },
    { type: "response.completed", sequence_number: 1, response: { ...response, status: "completed" } },
  ].map((event) => JSON.stringify(event))
}

async function callOverHttp(
  { request, proxy }: Upgrade,
  body: JsonObject,
  signal: AbortSignal,
  send: (event: string) => void,
): Promise<void> {
  const headers = { ...callHeaders(request.headers), "content-type": "application/json", "accept-encoding": "identity" }
  const outgoing = httpRequest({
    host: proxy.address,
    port: proxy.port,
    method: "POST",
    path: request.url,
    headers,
    signal,
  })
  outgoing.on("error", () => {}).end(JSON.stringify({ ...omit(history.expand(body), ["type"]), stream: true }))
  const [response] = (await once(outgoing, "response")) as [IncomingMessage]
  if (response.statusCode !== 200) {
    const message = await text(response)
    const error = asObject(parseJson(message)).error ?? { message }
    return send(JSON.stringify({ type: "error", status: response.statusCode, error }))
  }
  const parser = createParser({ onEvent: ({ data }) => data !== "[DONE]" && send(data) })
  for await (const chunk of response.setEncoding("utf8")) parser.feed(chunk)
}

async function answer(upgrade: Upgrade, agent: WebSocket, body: JsonObject, signal: AbortSignal): Promise<void> {
  const events: string[] = []
  const send = (event: string): void => {
    events.push(event)
    if (endsResponse(event)) history.remember(body, readResponse(events.map(asEventFrame).join("")))
    agent.send(event)
  }
  if (isWarmUp(body)) warmUpEvents(body).forEach(send)
  else await callOverHttp(upgrade, body, signal, send).catch(() => {})
  if (!events.some(endsResponse)) agent.close(1011, "The response broke off.")
}

/** `headers` are those of the recorded handshake, from which agents learn what the server does. */
export function bridge(upgrade: Upgrade, headers: Readonly<Record<string, string>>): void {
  const server = new WebSocketServer({ noServer: true, maxPayload: LIMITS.bodyBytes })
  const replayed = Object.entries(headers).filter(
    ([name, value]) => /^(x|openai)-[\w-]+$/.test(name) && /^[ -~]*$/.test(value),
  )
  server.on("headers", (lines) => lines.push(...replayed.map(([name, value]) => `${name}: ${value}`)))
  server.handleUpgrade(upgrade.request, upgrade.socket, Buffer.alloc(0), (agent) => {
    const hangUp = new AbortController()
    let queue = Promise.resolve()
    agent.on("error", () => {}).on("close", () => hangUp.abort())
    agent.on("message", (message) => {
      const body = asObject(parseJson(String(message)))
      if (body.type === "response.create") queue = queue.then(() => answer(upgrade, agent, body, hangUp.signal))
    })
  })
}
