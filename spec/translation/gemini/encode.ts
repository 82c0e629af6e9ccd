import type { StopReason, Usage } from "../../conversation.ts"
import type { JsonObject } from "../../json.ts"
import { promptTokens } from "../../usage.ts"
import { type AgentCall, dataFrame, type Encoder, type Failure, type Outcome, type Reply } from "../codec.ts"
import { asInputObject } from "../tools.ts"

const FINISH_REASONS: Readonly<Record<StopReason, string>> = {
  end: "STOP",
  tool_calls: "STOP",
  length: "MAX_TOKENS",
  refusal: "SAFETY",
  other: "OTHER",
}

const STATUSES = new Map([
  [401, "UNAUTHENTICATED"],
  [403, "PERMISSION_DENIED"],
  [404, "NOT_FOUND"],
  [429, "RESOURCE_EXHAUSTED"],
  [503, "UNAVAILABLE"],
])

export const errorBody = ({ status, message }: Failure): JsonObject => ({
  error: { code: status, message, status: STATUSES.get(status) ?? (status < 500 ? "INVALID_ARGUMENT" : "INTERNAL") },
})

const writeUsage = (usage: Usage): JsonObject => ({
  promptTokenCount: promptTokens(usage),
  cachedContentTokenCount: usage.cacheRead,
  candidatesTokenCount: usage.output - (usage.reasoning ?? 0),
  thoughtsTokenCount: usage.reasoning,
  totalTokenCount: promptTokens(usage) + usage.output,
})

export class GeminiEncoder implements Encoder {
  readonly #parts: { text?: string; thought?: true; functionCall?: JsonObject; thoughtSignature?: string }[] = []
  #signature?: string

  constructor(private readonly reply: Reply) {}

  start(): string {
    return ""
  }

  text(text: string): string {
    return this.#append({ text })
  }

  reasoning(text: string): string {
    return this.#append({ text, thought: true })
  }

  /** Clients send a signature back only on a call. */
  sign(signature: string): string {
    this.#signature = signature
    return ""
  }

  call({ id, name, input }: AgentCall): string {
    const part = { functionCall: { id, name, args: asInputObject(input) }, thoughtSignature: this.#signature }
    this.#signature = undefined
    this.#parts.push(part)
    return dataFrame(this.#chunk([part]))
  }

  end(outcome: Outcome): string {
    return dataFrame(this.#chunk([{ text: "" }], outcome))
  }

  /** As the provider sends it: bare JSON after the last event. */
  fail(failure: Failure): string {
    return JSON.stringify(errorBody(failure))
  }

  /** Its clients stall on a comment, and set no limit on silence. */
  keepAlive(): string {
    return ""
  }

  whole(outcome: Outcome): JsonObject {
    return this.#chunk(this.#parts, outcome)
  }

  #append(part: { text: string; thought?: true }): string {
    const last = this.#parts.at(-1)
    if (last?.text !== undefined && last.thought === part.thought) last.text += part.text
    else this.#parts.push({ ...part })
    return dataFrame(this.#chunk([part]))
  }

  #chunk(parts: readonly unknown[], outcome?: Outcome): JsonObject {
    const { id, model, body } = this.reply
    const finishReason = outcome && FINISH_REASONS[outcome.stop]
    const candidates = [{ index: 0, content: { role: "model", parts }, finishReason }]
    const chunk = {
      candidates,
      usageMetadata: outcome && writeUsage(outcome.usage),
      modelVersion: model,
      responseId: id,
    }
    return body.request ? { response: chunk } : chunk
  }
}
