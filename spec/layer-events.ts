// Trace format 1: the events of the MCP tee, of TLS interception and of the structure layer.
import * as Schema from "effect/Schema"
import { Boolean as Flag, Int, optional, Struct, String as Text } from "effect/Schema"

const Count = Int.check(Schema.isGreaterThanOrEqualTo(0))

const mcpMessage = {
  /** The server's name in the agent's config. */
  server: Text,
  from: Schema.Literals(["client", "server"]),
  /** For a response, its request's. */
  method: Text,
  /** The tool that a `tools/call` names. */
  tool: optional(Text),
  /** The whole JSON-RPC message. */
  message: Schema.Record(Text, Schema.Unknown),
  /** Its text, when it holds a number that `message` cannot give back digit for digit. */
  raw: optional(Text),
}

/** Any event of a layer made with `defineLayer`, whatever its type: a line for people, and whether it is a failure. */
const described = { summary: Text, failed: optional(Flag) }

const ended = { durationMs: Count, error: optional(Text) }

export const LAYER_EVENT_DATA = {
  /** `callId` is the model's tool call, when the agent names it. */
  "mcp.request": Struct({ ...mcpMessage, callId: optional(Text) }),
  /** Caused by its request. `isError` covers a JSON-RPC error and a tool's own. `served` is set when there was a tape. */
  "mcp.response": Struct({
    ...mcpMessage,
    durationMs: Count,
    isError: optional(Flag),
    served: optional(Schema.Literals(["tape", "live", "stand-in", "refused"])),
  }),
  /** Caused by the client's request that was waiting for an answer, if there was one. */
  "mcp.notification": Struct(mcpMessage),
  /** What is no message: other `output`, the server's `exit`, an `http` failure, or a config that was `skipped`. */
  "mcp.note": Struct({
    server: Text,
    kind: Schema.Literals(["output", "exit", "http", "skipped"]),
    message: Text,
    /** The exit code or the HTTP status. */
    code: optional(Int),
  }),
  /** A connection that passed unread. `sent` and `received` are bytes, as the agent sees them. */
  "net.tunnel": Struct({ host: Text, port: Int, sent: Count, received: Count, ...ended }),
  /** Caused by the `agent.start` or `graph.enter` that it runs within, as are hand-offs, guardrails and nodes. */
  "agent.start": Struct({ name: Text, ...described }),
  /** Caused by its start. */
  "agent.end": Struct({ name: Text, ...ended, ...described }),
  "agent.handoff": Struct({ from: Text, to: Text, ...described }),
  "agent.guardrail": Struct({ name: Text, triggered: Flag, ...described }),
  "graph.enter": Struct({ node: Text, step: Int, ...described }),
  /** Caused by its enter. */
  "graph.exit": Struct({ node: Text, step: Int, ...ended, ...described }),
}
