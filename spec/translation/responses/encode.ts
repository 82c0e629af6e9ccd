import type { Usage } from "../../conversation.ts"
import type { JsonObject } from "../../json.ts"
import { promptTokens } from "../../usage.ts"
import { errorBody } from "../chat/encode.ts"
import {
  type AgentCall,
  argumentsText,
  type Encoder,
  type Failure,
  namedFrame,
  type Outcome,
  type Reply,
} from "../codec.ts"

const INCOMPLETE_REASONS = new Map([
  ["length", "max_output_tokens"],
  ["refusal", "content_filter"],
])

/** A message and a piece of reasoning stream alike, under different names. */
const PROSE = {
  message: {
    item: { type: "message", role: "assistant" },
    prefix: "msg",
    list: "content",
    part: { type: "output_text", annotations: [] },
    partEvent: "content_part",
    textEvent: "output_text",
  },
  reasoning: {
    item: { type: "reasoning" },
    prefix: "rs",
    list: "summary",
    part: { type: "summary_text" },
    partEvent: "reasoning_summary_part",
    textEvent: "reasoning_summary_text",
  },
} as const

type Prose = (typeof PROSE)[keyof typeof PROSE]

const writeUsage = (usage: Usage): JsonObject => ({
  input_tokens: promptTokens(usage),
  input_tokens_details: { cached_tokens: usage.cacheRead ?? 0, cache_write_tokens: usage.cacheWrite },
  output_tokens: usage.output,
  output_tokens_details: { reasoning_tokens: usage.reasoning ?? 0 },
  total_tokens: promptTokens(usage) + usage.output,
})

export class ResponsesEncoder implements Encoder {
  readonly #output: JsonObject[] = []
  readonly #createdAt = Math.floor(Date.now() / 1000)
  #open?: { readonly prose: Prose; text: string }
  #sequence = 0

  constructor(private readonly reply: Reply) {}

  start(): string {
    return this.#event("created", { response: this.#response({ status: "in_progress", output: [] }) })
  }

  text(piece: string): string {
    return this.#append(PROSE.message, piece)
  }

  reasoning(piece: string): string {
    return this.#append(PROSE.reasoning, piece)
  }

  sign(encrypted_content: string): string {
    if (this.#open?.prose === PROSE.reasoning) return this.#close({ encrypted_content })
    const closing = this.#close()
    const item = { type: "reasoning", id: this.#id("rs"), summary: [], encrypted_content }
    return closing + this.#added(item) + this.#done(item)
  }

  call(call: AgentCall): string {
    const closing = this.#close()
    const { id: call_id, name, namespace, kind, input } = call
    if (kind === "search") {
      const search = { type: "tool_search_call", id: this.#id("tsc"), call_id, execution: "client", arguments: input }
      return closing + this.#added(search) + this.#done({ ...search, status: "completed" })
    }
    const [type, prefix, field] =
      kind === "freeform" ? ["custom_tool_call", "ctc", "input"] : ["function_call", "fc", "arguments"]
    const item = { type, id: this.#id(prefix), call_id, name, namespace }
    const at = { item_id: item.id, output_index: this.#output.length }
    const text = argumentsText(call)
    return [
      closing,
      this.#added({ ...item, status: "in_progress", [field]: "" }),
      this.#event(`${type}_${field}.delta`, { ...at, delta: text }),
      this.#event(`${type}_${field}.done`, { ...at, name, [field]: text }),
      this.#done({ ...item, status: "completed", [field]: text }),
    ].join("")
  }

  end(outcome: Outcome): string {
    const closing = this.#close()
    const response = this.whole(outcome)
    return closing + this.#event(String(response.status), { response })
  }

  fail(failure: Failure): string {
    const { code, message } = errorBody(failure).error
    const error = { code: code ?? "server_error", message }
    return this.#event("failed", { response: this.#response({ status: "failed", output: this.#output, error }) })
  }

  /** Codex times the gaps between events, and a comment is none. An event of an unknown type upsets other clients. */
  keepAlive(): string {
    return this.#event("in_progress", { response: this.#response({ status: "in_progress", output: this.#output }) })
  }

  whole({ stop, usage }: Outcome): JsonObject {
    const reason = INCOMPLETE_REASONS.get(stop)
    const ending = reason ? { status: "incomplete", incomplete_details: { reason } } : { status: "completed" }
    return this.#response({ ...ending, output: this.#output, usage: writeUsage(usage) })
  }

  #response(fields: JsonObject): JsonObject {
    const { id, model, body } = this.reply
    const asked = { tool_choice: body.tool_choice ?? "auto", parallel_tool_calls: body.parallel_tool_calls ?? true }
    const empty = { error: null, incomplete_details: null, usage: null, tools: [] }
    return { id: `resp_${id}`, object: "response", created_at: this.#createdAt, model, ...asked, ...empty, ...fields }
  }

  #id(prefix: string): string {
    return `${prefix}_${this.reply.id}${this.#output.length}`
  }

  #place({ prefix, list }: Prose): JsonObject {
    return { item_id: this.#id(prefix), output_index: this.#output.length, [`${list}_index`]: 0 }
  }

  #append(prose: Prose, delta: string): string {
    let opening = ""
    if (this.#open?.prose !== prose) {
      opening = this.#close()
      opening += this.#added({ ...prose.item, id: this.#id(prose.prefix), status: "in_progress", [prose.list]: [] })
      opening += this.#event(`${prose.partEvent}.added`, { ...this.#place(prose), part: { ...prose.part, text: "" } })
      this.#open = { prose, text: "" }
    }
    this.#open.text += delta
    return opening + this.#event(`${prose.textEvent}.delta`, { ...this.#place(prose), delta, logprobs: [] })
  }

  #close(fields: JsonObject = { status: "completed" }): string {
    if (!this.#open) return ""
    const { prose, text } = this.#open
    const part = { ...prose.part, text }
    this.#open = undefined
    return [
      this.#event(`${prose.textEvent}.done`, { ...this.#place(prose), text, logprobs: [] }),
      this.#event(`${prose.partEvent}.done`, { ...this.#place(prose), part }),
      this.#done({ ...prose.item, id: this.#id(prose.prefix), [prose.list]: [part], ...fields }),
    ].join("")
  }

  #added(item: JsonObject): string {
    return this.#event("output_item.added", { output_index: this.#output.length, item })
  }

  #done(item: JsonObject): string {
    return this.#event("output_item.done", { output_index: this.#output.push(item) - 1, item })
  }

  #event(name: string, fields: JsonObject): string {
    return namedFrame({ type: `response.${name}`, sequence_number: this.#sequence++, ...fields })
  }
}
