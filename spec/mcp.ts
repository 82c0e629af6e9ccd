// MCP's JSON-RPC messages, and a recording of them folded into what the tee needs to answer in a server's place.
import { asObject, asString, isObject, type JsonObject, omit, parseJson, sortedJson } from "./json.ts"
import type { Rename } from "./matching/renames.ts"

export type Side = "client" | "server"

export interface RpcMessage {
  readonly kind: "request" | "response" | "notification"
  readonly body: JsonObject
  readonly text: string
}

/** Undefined for anything else that a server prints. A batch gives each of its messages. */
export function readRpc(text: string): RpcMessage[] | undefined {
  const value = parseJson(text)
  const bodies: unknown[] = Array.isArray(value) ? value : [value]
  if (bodies.length === 0 || !bodies.every(isRpc)) return undefined
  return bodies.map((body) => ({ kind: kindOf(body), body, text: body === value ? text : JSON.stringify(body) }))
}

const isRpc = (body: unknown): body is JsonObject =>
  isObject(body) && (typeof body.method === "string" || ("id" in body && ("result" in body || "error" in body)))

export const kindOf = (body: JsonObject): RpcMessage["kind"] =>
  typeof body.method !== "string" ? "response" : "id" in body ? "request" : "notification"

export const methodOf = (body: JsonObject): string => asString(body.method) ?? ""
export const metaOf = (body: JsonObject): JsonObject => asObject(asObject(body.params)._meta)

export const toolOf = (body: JsonObject): string | undefined =>
  body.method === "tools/call" ? asString(asObject(body.params).name) : undefined

/** These describe the client, whose version may have moved on since the recording. */
const INTRODUCTIONS = /^(initialize|server\/discover)$/

/** What a client's message asks, without the ids and tokens that are new in every session. */
export const askedOfServer = (body: JsonObject): string =>
  INTRODUCTIONS.test(methodOf(body))
    ? methodOf(body)
    : `${methodOf(body)} ${sortedJson(omit(asObject(body.params), ["_meta"]))}`

export type McpReply =
  | { readonly kind: "message"; readonly text: string }
  | { readonly kind: "exit"; readonly code: number }
  | { readonly kind: "http"; readonly status: number; readonly text: string }

/** One message from the client, and all that the server did about it, in order. */
export interface McpTurn {
  readonly server: string
  readonly asked: string
  readonly replies: readonly McpReply[]
}

export interface McpTape {
  readonly turns: readonly McpTurn[]
  readonly renames: readonly Rename[]
  /** With `cursor`, the tape is used until the fork has gone live, and no longer. */
  readonly onMiss: "refuse" | "live" | "cursor"
}

export interface McpteeConfig {
  /** For HTTP servers, which are at `/<secret>/<index in this list>`. */
  readonly port?: number
  readonly secret: string
  readonly remotes: readonly McpRemote[]
  readonly tape?: McpTape
}

export interface McpRemote {
  readonly server: string
  /** Absent for a server that only the recording knows. */
  readonly url?: string
  /** Added to requests that lack them. */
  readonly headers: Readonly<Record<string, string>>
}

/** The file that tells a relay which server it stands in for. A server's command may also follow it as arguments. */
export interface RelayFile {
  readonly server: string
  readonly launchDir: string
  /** The tee decides where each message goes, and the server starts only if one is for it. */
  readonly isPlaying: boolean
  readonly command?: readonly string[]
  readonly env: Readonly<Record<string, string>>
}

/** Where messages go next. */
export interface Routing {
  readonly toClient: string[]
  readonly toServer: string[]
  /** The recorded server ended here, or failed with this HTTP status. */
  ending?: Exclude<McpReply, { kind: "message" }>
}

interface FromRelay {
  readonly server: string
  readonly connection: string
  /** The machine's monotonic time, in microseconds. */
  readonly at: number
}

export interface McpteeCalls {
  pass(params: FromRelay & { from: Side; lines: readonly string[] }): Routing
  /** The server has ended of its own accord. */
  ended(params: FromRelay & { code: number; how: string }): void
}
