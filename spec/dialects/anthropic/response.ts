import type { ModelResponse, StopReason, Usage } from "../../conversation.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, parseJson } from "../../json.ts"
import { eventData, isEventStream } from "../../wire/sse.ts"
import { readError } from "../dialect.ts"
import { blocksOf, readBlock } from "./blocks.ts"

const STOP_REASONS = new Map<unknown, StopReason>([
  ["end_turn", "end"],
  ["stop_sequence", "end"],
  ["tool_use", "tool_calls"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "refusal"],
])

function readUsage(usage: JsonObject): Usage {
  // A compaction on the server is billed, and left out of the totals.
  const compactions = asArray(usage.iterations)
    .map(asObject)
    .filter((step) => step.type === "compaction")
  const total = (pick: (step: JsonObject) => unknown): number | undefined => {
    const counts = [usage, ...compactions].flatMap((step) => asNumber(pick(step)) ?? [])
    return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined
  }
  return {
    input: total((step) => step.input_tokens) ?? 0,
    output: total((step) => step.output_tokens) ?? 0,
    cacheRead: total((step) => step.cache_read_input_tokens),
    cacheWrite: total((step) => step.cache_creation_input_tokens),
    cacheWrite1h: total((step) => asObject(step.cache_creation).ephemeral_1h_input_tokens) || undefined,
    reasoning: total((step) => asObject(step.output_tokens_details).thinking_tokens),
  }
}

const readMessage = (message: JsonObject, complete: boolean): ModelResponse => ({
  id: asString(message.id),
  model: asString(message.model),
  parts: blocksOf(message.content).map(readBlock),
  stop: message.stop_reason ? (STOP_REASONS.get(message.stop_reason) ?? "other") : undefined,
  usage: isObject(message.usage) ? readUsage(message.usage) : undefined,
  error: readError(message),
  complete,
})

export function appendDelta(block: Record<string, unknown> | undefined, delta: JsonObject): void {
  if (!block) return
  for (const [key, piece] of Object.entries(delta)) {
    if (key !== "type" && typeof piece === "string") block[key] = (asString(block[key]) ?? "") + piece
  }
}

export function withInput({ partial_json: text, ...block }: JsonObject): JsonObject {
  return typeof text === "string" && text !== "" ? { ...block, input: parseJson(text) ?? text } : block
}

function readStream(body: string): ModelResponse {
  let message: JsonObject = {}
  let complete = false
  const blocks = new Map<unknown, Record<string, unknown>>()
  for (const data of eventData(body)) {
    const event = asObject(parseJson(data))
    if (event.type === "content_block_delta") appendDelta(blocks.get(event.index), asObject(event.delta))
    else if (event.type === "content_block_start") blocks.set(event.index, { ...asObject(event.content_block) })
    else if (event.type === "message_start") message = asObject(event.message)
    else if (event.type === "message_delta") {
      const counted = Object.entries(asObject(event.usage)).filter(([, count]) => count !== null)
      const usage = { ...asObject(message.usage), ...Object.fromEntries(counted) }
      message = { ...message, ...asObject(event.delta), usage }
    } else if (event.type === "error") message = { ...message, error: event.error }
    complete ||= event.type === "message_stop" || event.type === "error"
  }
  return readMessage({ ...message, content: [...blocks.values()].map(withInput) }, complete)
}

export function readResponse(body: string): ModelResponse {
  if (isEventStream(body)) return readStream(body)
  const message = parseJson(body)
  return readMessage(asObject(message), message !== undefined)
}
