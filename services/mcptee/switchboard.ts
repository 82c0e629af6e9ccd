// Decides, for one connection of a replay or a fork, whether the tape or the server answers each message. No I/O here.
import type { JsonObject } from "../../spec/json.ts"
import { type McpReply, methodOf, type Routing, type RpcMessage, readRpc, toolOf } from "../../spec/mcp.ts"
import type { Journal, Served } from "./journal.ts"
import type { McpPlayer } from "./player.ts"

/** What a server that starts late must be told, so that it stands where the client believes it does. */
const SETS_UP = /^(initialize|notifications\/initialized|logging\/setLevel|resources\/(un)?subscribe)$/
const SET_UP_ID = "orca-set-up"
const INTERNAL_ERROR = -32603

export interface Policy {
  usesTape(): boolean
  mayGoLive(request: JsonObject): boolean
}

export class Switchboard {
  /** What the server has yet to be sent. It waits while a set-up request is unanswered. */
  readonly #unsent: { readonly text: string; readonly isSetUpRequest?: boolean }[] = []
  /** The rest of a recorded turn, by the id of the server's request that the client must answer first. */
  readonly #paused = new Map<unknown, readonly McpReply[]>()
  #isLive = false
  #isSettingUp = false

  constructor(
    private readonly server: string,
    private readonly journal: Journal,
    private readonly player: McpPlayer,
    private readonly policy: Policy,
  ) {}

  fromClient(text: string, routing: Routing): void {
    const messages = readRpc(text)
    if (!messages) this.journal.text("client", text)
    for (const message of messages ?? []) {
      this.journal.message("client", message)
      this.#route(message, routing)
    }
    this.#send(routing)
  }

  fromServer(text: string, routing: Routing): void {
    const [first] = this.#isSettingUp ? (readRpc(text) ?? []) : []
    if (first?.kind === "response" && first.body.id === SET_UP_ID) {
      this.#isSettingUp = false
      this.#send(routing)
      return
    }
    this.journal.text("server", text, undefined, "live")
    routing.toClient.push(text)
  }

  /** The server turned a set-up request away, so what waited behind it is dropped. */
  setUpFailed(): void {
    this.#isSettingUp = false
    this.#unsent.length = 0
  }

  #route({ kind, body, text }: RpcMessage, routing: Routing): void {
    const rest = kind === "response" ? this.#paused.get(body.id) : undefined
    const replies = kind !== "response" && this.policy.usesTape() ? this.player.play(this.server, body) : undefined
    if (rest) {
      this.#paused.delete(body.id)
      this.#play(rest, routing)
    } else if (replies || kind !== "request") {
      // A client that greets again has given up on its first try.
      if (body.method === "initialize" && !this.#isLive) this.#unsent.length = 0
      if (kind === "request" && SETS_UP.test(methodOf(body)))
        this.#unsent.push({ text: JSON.stringify({ ...body, id: SET_UP_ID }), isSetUpRequest: true })
      else if (kind !== "request" && (this.#isLive || SETS_UP.test(methodOf(body)))) this.#unsent.push({ text })
      this.#play(replies ?? [], routing)
    } else if (body.method === "ping" && !this.#isLive) this.#answer(body, { result: {} }, "stand-in", routing)
    else if (this.policy.mayGoLive(body)) {
      this.#isLive = true
      this.#unsent.push({ text })
    } else {
      const what = [methodOf(body), toolOf(body)].filter(Boolean).join(" ")
      const message = `orca replay has no recorded answer from ${this.server} for this ${what}. Use --mcp live to run the server.`
      this.#answer(body, { error: { code: INTERNAL_ERROR, message } }, "refused", routing)
    }
  }

  #send(routing: Routing): void {
    while (this.#isLive && !this.#isSettingUp) {
      const next = this.#unsent.shift()
      if (!next) return
      this.#isSettingUp = next.isSetUpRequest === true
      routing.toServer.push(next.text)
    }
  }

  #answer({ id }: JsonObject, outcome: JsonObject, served: Served, routing: Routing): void {
    const text = JSON.stringify({ jsonrpc: "2.0", id, ...outcome })
    this.journal.text("server", text, undefined, served)
    routing.toClient.push(text)
  }

  #play(replies: readonly McpReply[], routing: Routing): void {
    for (const [index, reply] of replies.entries()) {
      if (reply.kind !== "message") {
        routing.ending = reply
        return
      }
      routing.toClient.push(reply.text)
      const [message] = readRpc(reply.text) ?? []
      if (message) this.journal.message("server", message, undefined, "tape")
      if (message?.kind !== "request") continue
      this.#paused.set(message.body.id, replies.slice(index + 1))
      return
    }
  }
}
