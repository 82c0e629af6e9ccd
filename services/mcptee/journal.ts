// Turns the messages of one connection into events, each linked to the one that caused it.
import type { EventData } from "../../spec/events.ts"
import { asObject, asString, type JsonObject } from "../../spec/json.ts"
import { metaOf, methodOf, type RpcMessage, readRpc, type Side, toolOf } from "../../spec/mcp.ts"
import type { Reporter, Stamp } from "../lib/bus/reporter.ts"

export type Served = EventData<"mcp.response">["served"]

interface Open {
  readonly stamp: Stamp
  readonly body: JsonObject
}

/** Where Claude Code and Codex name the model's tool call. */
const CALL_ID_KEYS = ["claudecode/toolUseId", "callId"]
/** A number that parsing would round, or whose fraction it would drop. */
const FRAGILE_NUMBER = /[:,[]\s*-?(\d{16}|\d+\.0\b)/
/** It stays open for the whole session, so it says nothing about what the server is working on. */
const STANDING_REQUEST = "subscriptions/listen"

export class Journal {
  readonly #open: Record<Side, Map<unknown, Open>> = { client: new Map(), server: new Map() }
  readonly #cancelled = new Set<unknown>()
  #lastFromClient?: string

  constructor(
    private readonly server: string,
    private readonly reporter: Pick<Reporter, "report" | "stamp">,
  ) {}

  /** Reports a line or a body, whatever it holds. `at` is when it passed, if that was not just now. */
  text(from: Side, text: string, at?: Stamp, served?: Served): void {
    const messages = readRpc(text)
    if (messages) for (const message of messages) this.message(from, message, at, served)
    else if (text.trim() !== "") this.note("output", from === "server" ? text : `The client sent: ${text}`, { at })
  }

  message(from: Side, { kind, body, text }: RpcMessage, at?: Stamp, served?: Served): void {
    const stamp = this.reporter.stamp(at)
    const common = { server: this.server, from, message: body, raw: FRAGILE_NUMBER.test(text) ? text : undefined }
    if (kind === "response") {
      const waiting = this.#open[from === "client" ? "server" : "client"]
      const request = waiting.get(body.id)
      waiting.delete(body.id)
      const data = {
        ...common,
        method: methodOf(request?.body ?? {}),
        tool: toolOf(request?.body ?? {}),
        durationMs: Math.max(0, Math.round((stamp.clock - (request?.stamp ?? stamp).clock) / 1000)),
        isError: "error" in body || asObject(body.result).isError === true || undefined,
        served,
      }
      this.reporter.report("mcp.response", data, { stamp, causes: [request?.stamp.id] })
      return
    }
    const options = { stamp, causes: from === "server" ? [this.#causeOf(body)] : [] }
    const data = { ...common, method: methodOf(body), tool: toolOf(body) }
    if (from === "client") this.#lastFromClient = stamp.id
    if (kind === "notification") {
      if (body.method === "notifications/cancelled") this.#cancelled.add(asObject(body.params).requestId)
      this.reporter.report("mcp.notification", data, options)
      return
    }
    this.#open[from].set(body.id, { stamp, body })
    const callId = CALL_ID_KEYS.map((key) => asString(metaOf(body)[key])).find(Boolean)
    this.reporter.report("mcp.request", { ...data, callId }, options)
  }

  /** `about` is the client's request that this ends, when the transport knows. */
  note(
    kind: EventData<"mcp.note">["kind"],
    message: string,
    { code, at, about }: { code?: number; at?: Stamp; about?: JsonObject } = {},
  ): void {
    const cause = about ? this.#open.client.get(about.id)?.stamp.id : kind === "exit" ? this.#causeOf({}) : undefined
    if (about) this.#open.client.delete(about.id)
    const options = { stamp: this.reporter.stamp(at), causes: [cause] }
    this.reporter.report("mcp.note", { server: this.server, kind, message, code }, options)
  }

  /** The request whose progress this is, else the newest that is waiting, else whatever the client said last. */
  #causeOf(body: JsonObject): string | undefined {
    const token = asObject(body.params).progressToken
    const waiting = [...this.#open.client.values()].filter(
      (open) => open.body.method !== STANDING_REQUEST && !this.#cancelled.has(open.body.id),
    )
    const tracked = token === undefined ? undefined : waiting.find((open) => metaOf(open.body).progressToken === token)
    return (tracked ?? waiting.at(-1))?.stamp.id ?? this.#lastFromClient
  }
}
