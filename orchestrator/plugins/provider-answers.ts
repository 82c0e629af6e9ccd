// A provider's reply as a Chat Completions response. No I/O here.
import * as Schema from "effect/Schema"
import { Part, StopReason, Usage } from "../../spec/conversation.ts"
import { ChatEncoder, errorBody } from "../../spec/translation/chat/encode.ts"
import type { Reply } from "../../spec/translation/codec.ts"

export interface HttpAnswer {
  readonly status: number
  readonly contentType: string
  readonly text: string
}

const checked = Schema.decodeUnknownSync(
  Schema.Struct({ parts: Schema.Array(Part), stop: Schema.optional(StopReason), usage: Usage }),
)

/** A failure with no status of its own is a 400, which no agent tries again. */
export function failureAnswer(given: unknown, message: string): HttpAnswer {
  const status = typeof given === "number" && given >= 400 && given < 600 ? given : 400
  const text = JSON.stringify(errorBody({ status, message, isContextFull: false }))
  return { status, contentType: "application/json", text }
}

function encode(part: Part, encoder: ChatEncoder): string {
  if (part.type === "text" || part.type === "reasoning") return encoder[part.type](part.text)
  if (part.type !== "tool_call") throw new Error(`a reply cannot hold a part of the type ${part.type}`)
  return encoder.call({ id: part.callId, name: part.name, kind: "function", input: part.input ?? {} })
}

/** Throws when it is not a reply. */
export function replyAnswer(reply: unknown, asked: Reply): HttpAnswer {
  const { parts, stop, usage } = checked(reply)
  const encoder = new ChatEncoder(asked)
  const frames = encoder.start() + parts.map((part) => encode(part, encoder)).join("")
  const outcome = { stop: stop ?? (parts.some(({ type }) => type === "tool_call") ? "tool_calls" : "end"), usage }
  return asked.request.stream
    ? { status: 200, contentType: "text/event-stream", text: frames + encoder.end(outcome) }
    : { status: 200, contentType: "application/json", text: JSON.stringify(encoder.whole(outcome)) }
}
