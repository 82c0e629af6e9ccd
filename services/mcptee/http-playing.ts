// Stands in for a streamable HTTP server in a replay or a fork. The client sees a server with no sessions, and the
// session with the real one, once there is one, is ours.
import type { IncomingMessage, ServerResponse } from "node:http"
import { messageOf } from "../../spec/errors.ts"
import { asObject, asString, type JsonObject, parseJson } from "../../spec/json.ts"
import { type Routing, readRpc } from "../../spec/mcp.ts"
import { type Endpoint, isRedirect } from "../lib/mcp-remote.ts"
import { onMessages } from "./http-messages.ts"
import type { Journal } from "./journal.ts"
import type { Switchboard } from "./switchboard.ts"

const SESSION = "mcp-session-id"
/** These describe one message or one hop, and are not to be repeated with another. */
const NOT_REPEATED =
  /^(host|connection|content-length|transfer-encoding|accept-encoding|mcp-(session-id|method|name|param-.*))$/

interface Waiting {
  readonly request: IncomingMessage
  readonly response: ServerResponse
}

export class PlayedRemote {
  /** By the id of the client's request, oldest first. */
  readonly #waiting = new Map<unknown, Waiting>()
  #latest?: IncomingMessage
  #session?: string
  #sent: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly switchboard: Switchboard,
    private readonly journal: Journal,
    private readonly endpoint: Endpoint | undefined,
  ) {}

  handle(request: IncomingMessage, response: ServerResponse): void {
    if (request.method !== "POST") return void response.writeHead(405).end()
    this.#latest = request
    onMessages(request, (text) => {
      const asked = readRpc(text)?.filter(({ kind }) => kind === "request") ?? []
      for (const { body } of asked) {
        this.#waiting.set(body.id, { request, response })
        response.on("close", () => this.#waiting.get(body.id)?.response === response && this.#waiting.delete(body.id))
      }
      if (asked.length === 0) response.writeHead(202).end()
      this.#follow((routing) => this.switchboard.fromClient(text, routing), asked[0]?.body)
    })
  }

  #follow(decide: (routing: Routing) => void, about?: JsonObject): void {
    const routing: Routing = { toClient: [], toServer: [] }
    decide(routing)
    for (const text of routing.toClient) this.#deliver(text)
    // One after another, because a server refuses a call that overtakes `notifications/initialized`.
    for (const text of routing.toServer) this.#sent = this.#sent.then(() => this.#post(text))
    if (routing.ending?.kind === "http" && about) this.#fail(about, routing.ending.status, routing.ending.text)
  }

  /** A response goes on its request's stream and ends it. Anything else takes the newest stream. */
  #deliver(text: string): void {
    const [message] = readRpc(text) ?? []
    const isResponse = message?.kind === "response"
    const { response } = (isResponse ? this.#waiting.get(message.body.id) : [...this.#waiting.values()].at(-1)) ?? {}
    if (!response) return
    if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" })
    response.write(`event: message\ndata: ${text.replace(/[\r\n]/g, " ")}\n\n`)
    if (!isResponse) return
    this.#waiting.delete(message.body.id)
    if (![...this.#waiting.values()].some((other) => other.response === response)) response.end()
  }

  #fail(about: JsonObject, code: number, text: string): void {
    this.journal.note("http", text, { code, about })
    // When it was our own set-up that failed, the requests that wait behind it fail with it.
    const own = this.#waiting.get(about.id)
    for (const { request, response } of own ? [own] : "id" in about ? this.#waiting.values() : []) {
      if (response.headersSent) response.destroy()
      else if (isRedirect(code)) response.writeHead(code, { location: request.url }).end()
      else response.writeHead(code, { "content-type": parseJson(text) ? "application/json" : "text/plain" }).end(text)
    }
    if (!own) this.switchboard.setUpFailed()
  }

  #headersFor(body: JsonObject): string[] {
    const own = this.#waiting.get(body.id)?.request
    const kept = Object.entries((own ?? this.#latest)?.headers ?? {}).filter(
      ([name]) => !NOT_REPEATED.test(name) || (own && name !== SESSION && name.startsWith("mcp-")),
    )
    const session = this.#session && body.method !== "initialize" ? [SESSION, this.#session] : []
    return [...kept.flatMap(([name, value]) => [name, String(value)]), ...session]
  }

  /** Resolves when the next message may follow. */
  #post(text: string): Promise<void> {
    const body = asObject(parseJson(text))
    return new Promise((next) => {
      const unreachable = (why: string): void => {
        this.#fail(body, 502, `orca could not reach the server: ${why}`)
        next()
      }
      if (!this.endpoint) return unreachable("no config names it any more.")
      const outgoing = this.endpoint.request("POST", this.#headersFor(body))
      outgoing.on("error", (error) => unreachable(messageOf(error)))
      outgoing.on("response", (incoming) => {
        if (this.endpoint?.follows(incoming.resume())) return next(this.#post(text))
        const status = incoming.statusCode ?? 502
        this.#session = asString(incoming.headers[SESSION]) ?? this.#session
        incoming.on("error", (error) => unreachable(messageOf(error)))
        onMessages(incoming, (reply) => {
          if (status >= 300) this.#fail(body, status, reply)
          else if (reply !== "") this.#follow((routing) => this.switchboard.fromServer(reply, routing))
        })
        next()
      })
      outgoing.end(text)
      if ("id" in body) next()
    })
  }
}
