import { unlessEmpty } from "../../collections.ts"
import type { StopReason, Usage } from "../../conversation.ts"
import { asObject, type JsonObject } from "../../json.ts"
import { promptTokens } from "../../usage.ts"
import {
  type AgentCall,
  argumentsText,
  dataFrame,
  type Encoder,
  type Failure,
  type Outcome,
  type Reply,
} from "../codec.ts"

const FINISH_REASONS: Readonly<Record<StopReason, string>> = {
  end: "stop",
  tool_calls: "tool_calls",
  length: "length",
  refusal: "content_filter",
  other: "stop",
}

const ERROR_CODES = new Map([
  [401, "invalid_api_key"],
  [404, "model_not_found"],
  [429, "rate_limit_exceeded"],
])

export function errorBody({ status, message, isContextFull }: Failure): { error: JsonObject } {
  const type = status === 429 ? "rate_limit_error" : status < 500 ? "invalid_request_error" : "server_error"
  const code = isContextFull ? "context_length_exceeded" : (ERROR_CODES.get(status) ?? null)
  return { error: { message, type, param: null, code } }
}

const writeUsage = (usage: Usage): JsonObject => ({
  prompt_tokens: promptTokens(usage),
  completion_tokens: usage.output,
  total_tokens: promptTokens(usage) + usage.output,
  prompt_tokens_details: { cached_tokens: usage.cacheRead ?? 0, cache_write_tokens: usage.cacheWrite },
  completion_tokens_details: { reasoning_tokens: usage.reasoning ?? 0 },
})

export class ChatEncoder implements Encoder {
  readonly #envelope: JsonObject
  readonly #calls: JsonObject[] = []
  #content = ""
  #reasoning = ""

  constructor(private readonly reply: Reply) {
    this.#envelope = { id: `chatcmpl-${reply.id}`, created: Math.floor(Date.now() / 1000), model: reply.model }
  }

  start(): string {
    return this.#delta({ role: "assistant", content: "" })
  }

  text(piece: string): string {
    this.#content += piece
    return this.#delta({ content: piece })
  }

  reasoning(piece: string): string {
    this.#reasoning += piece
    return this.#delta({ reasoning_content: piece })
  }

  /** This API has no field that clients send back. */
  sign(): string {
    return ""
  }

  call(call: AgentCall): string {
    const { id, name, kind } = call
    const written =
      kind === "freeform"
        ? { id, type: "custom", custom: { name, input: call.input } }
        : { id, type: "function", function: { name, arguments: argumentsText(call) } }
    return this.#delta({ tool_calls: [{ index: this.#calls.push(written) - 1, ...written }] })
  }

  end({ stop, usage }: Outcome): string {
    const choices = [{ index: 0, delta: {}, finish_reason: FINISH_REASONS[stop] }]
    // A client that did not ask for the extra chunk may not expect one without choices.
    const chunks = asObject(this.reply.body.stream_options).include_usage
      ? [{ choices }, { choices: [], usage: writeUsage(usage) }]
      : [{ choices, usage: writeUsage(usage) }]
    return `${chunks.map((chunk) => this.#chunk(chunk)).join("")}data: [DONE]\n\n`
  }

  fail(failure: Failure): string {
    return dataFrame(errorBody(failure))
  }

  keepAlive(): string {
    return ":\n\n"
  }

  whole({ stop, usage }: Outcome): JsonObject {
    const message = {
      role: "assistant",
      content: this.#content || (this.#calls.length > 0 ? null : ""),
      refusal: null,
      reasoning_content: this.#reasoning || undefined,
      tool_calls: unlessEmpty(this.#calls),
    }
    const choices = [{ index: 0, message, logprobs: null, finish_reason: FINISH_REASONS[stop] }]
    return { ...this.#envelope, object: "chat.completion", choices, usage: writeUsage(usage) }
  }

  #delta(delta: JsonObject): string {
    return this.#chunk({ choices: [{ index: 0, delta, finish_reason: null }] })
  }

  #chunk(fields: JsonObject): string {
    return dataFrame({ ...this.#envelope, object: "chat.completion.chunk", ...fields })
  }
}
