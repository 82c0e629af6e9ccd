// A run's MCP traffic as a tape, and what a replay made of it.
import { eventsOf, isEvent, type TraceEvent } from "../../spec/events.ts"
import { asObject, asString } from "../../spec/json.ts"
import { askedOfServer, type McpReply, type McpTurn } from "../../spec/mcp.ts"
import { causeOf } from "./exchanges.ts"

/** A server that refuses a request with 400 often says why in JSON-RPC, so the body is kept with the status. */
function replyOf(event: TraceEvent): McpReply | undefined {
  if (isEvent(event, "mcp.note")) {
    const { kind, code = 0, message } = event.data
    return kind === "exit" ? { kind, code } : kind === "http" ? { kind, status: code, text: message } : undefined
  }
  if (!isEvent(event, "mcp.request", "mcp.response", "mcp.notification") || event.data.from !== "server")
    return undefined
  return { kind: "message", text: event.data.raw ?? JSON.stringify(event.data.message) }
}

export function mcpTurnsOf(events: readonly TraceEvent[]): McpTurn[] {
  const turns = new Map<string, McpTurn & { replies: McpReply[] }>()
  for (const event of events) {
    if (isEvent(event, "mcp.request", "mcp.notification") && event.data.from === "client")
      turns.set(event.id, { server: event.data.server, asked: askedOfServer(event.data.message), replies: [] })
    const reply = replyOf(event)
    if (reply) turns.get(causeOf(event))?.replies.push(reply)
  }
  return [...turns.values()]
}

/** What the tape could not answer. Only a tool call fails a replay: a server added since is merely kept from starting. */
export function mcpMisses(events: readonly TraceEvent[]): { kind: "unmatched" | "note"; message: string }[] {
  const refused = eventsOf(events, "mcp.response").filter(({ data }) => data.served === "refused")
  const misses = refused.map(({ data }) => {
    const message = asString(asObject(data.message.error).message) ?? ""
    return [data.tool ? message : data.server, { kind: data.tool ? "unmatched" : "note", message }] as const
  })
  return [...new Map(misses).values()]
}
