// What an agent's own JSON output adds to the trace format.
import * as Schema from "effect/Schema"
import { Literal, optional, Struct, String as Text } from "effect/Schema"
import { Usage } from "./conversation.ts"

const call = { callId: Text, name: Text }

export const OutputEvent = Schema.Union([
  Struct({ type: Literal("session"), sessionId: Text, model: optional(Text) }),
  Struct({ type: Schema.Literals(["assistant.text", "assistant.reasoning"]), text: Text }),
  Struct({ type: Literal("tool.started"), ...call, input: optional(Schema.Unknown) }),
  Struct({ type: Literal("tool.completed"), ...call, output: Text, isError: Schema.Boolean }),
  Struct({ type: Literal("usage"), usage: Usage }),
  Struct({ type: Literal("error"), message: Text }),
])
export type OutputEvent = typeof OutputEvent.Type
