import type { StopReason, Usage } from "../../conversation.ts"
import type { JsonObject } from "../../json.ts"
import { type AgentCall, type Encoder, type Failure, namedFrame, type Outcome, type Reply } from "../codec.ts"
import { asInputObject } from "../tools.ts"

const STOP_REASONS: Readonly<Record<StopReason, string>> = {
  end: "end_turn",
  tool_calls: "tool_use",
  length: "max_tokens",
  refusal: "refusal",
  other: "end_turn",
}

const ERROR_TYPES = new Map([
  [401, "authentication_error"],
  [402, "billing_error"],
  [403, "permission_error"],
  [404, "not_found_error"],
  [413, "request_too_large"],
  [429, "rate_limit_error"],
  [503, "overloaded_error"],
])

export function errorBody({ status, message, isContextFull }: Failure): JsonObject {
  const type = ERROR_TYPES.get(status) ?? (status < 500 ? "invalid_request_error" : "api_error")
  return { type: "error", error: { type, message: isContextFull ? `prompt is too long: ${message}` : message } }
}

const writeUsage = ({ input, output, cacheRead = 0, cacheWrite = 0, reasoning }: Usage): JsonObject => ({
  input_tokens: input,
  cache_creation_input_tokens: cacheWrite,
  cache_read_input_tokens: cacheRead,
  output_tokens: output,
  output_tokens_details: reasoning === undefined ? undefined : { thinking_tokens: reasoning },
})

export class AnthropicEncoder implements Encoder {
  readonly #blocks: Record<string, unknown>[] = []
  #open?: Record<string, unknown>

  constructor(private readonly reply: Reply) {}

  start(): string {
    const message = { ...this.whole({ stop: "end", usage: { input: 0, output: 0 } }), stop_reason: null }
    return namedFrame({ type: "message_start", message })
  }

  text(piece: string): string {
    return this.#append({ type: "text", text: "" }, "text", piece)
  }

  reasoning(piece: string): string {
    return this.#append({ type: "thinking", thinking: "", signature: "" }, "thinking", piece)
  }

  sign(signature: string): string {
    return this.#append({ type: "thinking", thinking: "", signature: "" }, "signature", signature) + this.#close()
  }

  call({ id, name, input }: AgentCall): string {
    const block = { type: "tool_use", id, name, input: {} }
    const opening = this.#begin(block)
    block.input = asInputObject(input)
    return (
      opening + this.#delta({ type: "input_json_delta", partial_json: JSON.stringify(block.input) }) + this.#close()
    )
  }

  end({ stop, usage }: Outcome): string {
    const delta = { stop_reason: STOP_REASONS[stop], stop_sequence: null }
    const last = [{ type: "message_delta", delta, usage: writeUsage(usage) }, { type: "message_stop" }]
    return this.#close() + last.map(namedFrame).join("")
  }

  fail(failure: Failure): string {
    return namedFrame(errorBody(failure))
  }

  keepAlive(): string {
    return namedFrame({ type: "ping" })
  }

  whole({ stop, usage }: Outcome): JsonObject {
    return {
      id: `msg_${this.reply.id}`,
      type: "message",
      role: "assistant",
      model: this.reply.model,
      content: this.#blocks,
      stop_reason: STOP_REASONS[stop],
      stop_sequence: null,
      usage: writeUsage(usage),
    }
  }

  #append(empty: Record<string, unknown>, field: string, piece: string): string {
    const opening = this.#open?.type === empty.type ? "" : this.#begin(empty)
    const block = this.#open ?? empty
    block[field] += piece
    return opening + this.#delta({ type: `${field}_delta`, [field]: piece })
  }

  #begin(block: Record<string, unknown>): string {
    const closing = this.#close()
    this.#open = block
    return (
      closing + namedFrame({ type: "content_block_start", index: this.#blocks.push(block) - 1, content_block: block })
    )
  }

  #delta(delta: JsonObject): string {
    return namedFrame({ type: "content_block_delta", index: this.#blocks.length - 1, delta })
  }

  #close(): string {
    if (!this.#open) return ""
    this.#open = undefined
    return namedFrame({ type: "content_block_stop", index: this.#blocks.length - 1 })
  }
}
