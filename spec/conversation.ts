// The canonical conversation: what every dialect's requests and responses are read into.
import * as Schema from "effect/Schema"
import { optional } from "effect/Schema"

const TextPart = Schema.Struct({
  type: Schema.Literal("text"),
  text: Schema.String,
  /** Added by the agent itself (a reminder, a notification), and not asked by anyone. */
  injected: optional(Schema.Boolean),
})
const ImagePart = Schema.Struct({
  type: Schema.Literal("image"),
  mediaType: optional(Schema.String),
  /** Base64. */
  data: optional(Schema.String),
  url: optional(Schema.String),
})
const ReasoningPart = Schema.Struct({
  type: Schema.Literal("reasoning"),
  text: Schema.String,
  signature: optional(Schema.String),
  encrypted: optional(Schema.String),
})
/** A block that the dialect does not know, as it was on the wire. */
const OtherPart = Schema.Struct({ type: Schema.Literal("other"), raw: Schema.Unknown })

export const Content = Schema.Union([TextPart, ImagePart, ReasoningPart, OtherPart])
export type Content = typeof Content.Type

export const toolCallFields = {
  callId: Schema.String,
  name: Schema.String,
  namespace: optional(Schema.String),
  /** Parsed arguments, or the text itself when it is not JSON. */
  input: Schema.Unknown,
}
export const toolResultFields = {
  callId: Schema.String,
  content: Schema.Array(Content),
  isError: optional(Schema.Boolean),
}
export const ToolCallPart = Schema.Struct({
  type: Schema.Literal("tool_call"),
  ...toolCallFields,
  /** The id only gives the call's place in its conversation, so it does not say which response made the call. */
  positional: optional(Schema.Boolean),
  /** Gemini signs its reasoning on the call that follows it. */
  signature: optional(Schema.String),
})
export type ToolCallPart = typeof ToolCallPart.Type
export const ToolResultPart = Schema.Struct({ type: Schema.Literal("tool_result"), ...toolResultFields })
export type ToolResultPart = typeof ToolResultPart.Type

export const Part = Schema.Union([...Content.members, ToolCallPart, ToolResultPart])
export type Part = typeof Part.Type

/** Tool results belong to `user` messages, whatever role the dialect gives them. */
export const Message = Schema.Struct({
  role: Schema.Literals(["system", "user", "assistant"]),
  parts: Schema.Array(Part),
})
export type Message = typeof Message.Type

export const Tool = Schema.Struct({
  name: Schema.String,
  namespace: optional(Schema.String),
  description: optional(Schema.String),
  /** The JSON Schema of its input. */
  parameters: optional(Schema.Unknown),
  /** The dialect's other fields. */
  extra: optional(Schema.Record(Schema.String, Schema.Unknown)),
})
export type Tool = typeof Tool.Type

/** `input` excludes the tokens counted in `cacheRead` and `cacheWrite`. `output` includes `reasoning`. */
export const Usage = Schema.Struct({
  input: Schema.Finite,
  output: Schema.Finite,
  cacheRead: optional(Schema.Finite),
  cacheWrite: optional(Schema.Finite),
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWrite1h: optional(Schema.Finite),
  reasoning: optional(Schema.Finite),
})
export type Usage = typeof Usage.Type

export const StopReason = Schema.Literals(["end", "tool_calls", "length", "refusal", "other"])
export type StopReason = typeof StopReason.Type

export const ModelError = Schema.Struct({ type: optional(Schema.String), message: Schema.String })
export type ModelError = typeof ModelError.Type

export interface ModelRequest {
  readonly model: string
  readonly stream: boolean
  readonly system: readonly string[]
  readonly messages: readonly Message[]
  readonly tools: readonly Tool[]
  /** Every other field of the body in the dialect's own terms, less those that only identify the caller. */
  readonly params: Readonly<Record<string, unknown>>
  /** Set when the provider keeps the conversation, and `messages` holds only what follows that response. */
  readonly previousResponseId?: string
}

export interface ModelResponse {
  readonly id?: string
  readonly model?: string
  readonly parts: readonly Part[]
  readonly stop?: StopReason
  readonly usage?: Usage
  readonly error?: ModelError
  /** Where a later request can name this response in place of resending it: what it would have resent. */
  readonly output?: readonly unknown[]
  /** Whether the body reached the end that its dialect defines. */
  readonly complete: boolean
}
