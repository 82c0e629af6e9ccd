import type { ModelResponse, StopReason, Usage } from "../../conversation.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, parseJson } from "../../json.ts"
import { partsOfType } from "../../parts.ts"
import { eventData, isEventStream } from "../../wire/sse.ts"
import { readError } from "../dialect.ts"
import { readMessage } from "./message.ts"

const STOP_REASONS = new Map<unknown, StopReason>([
  ["stop", "end"],
  ["tool_calls", "tool_calls"],
  ["function_call", "tool_calls"],
  ["length", "length"],
  ["content_filter", "refusal"],
])

function readUsage(usage: JsonObject): Usage {
  const details = asObject(usage.prompt_tokens_details)
  const cacheRead = asNumber(details.cached_tokens ?? usage.cached_tokens ?? usage.num_cached_tokens)
  const cacheWrite = asNumber(details.cache_write_tokens)
  const [prompt, completion] = [asNumber(usage.prompt_tokens) ?? 0, asNumber(usage.completion_tokens) ?? 0]
  // Google and xAI count reasoning in the total alone.
  const uncounted = Math.max((asNumber(usage.total_tokens) ?? 0) - prompt - completion, 0)
  return {
    // This API counts cached tokens within the prompt's.
    input: prompt - (cacheRead ?? 0) - (cacheWrite ?? 0),
    output: completion + uncounted,
    cacheRead,
    cacheWrite,
    reasoning: uncounted || asNumber(asObject(usage.completion_tokens_details).reasoning_tokens),
  }
}

export const firstChoice = (body: JsonObject): JsonObject =>
  asObject(asArray(body.choices).find((choice) => !asObject(choice).index))

function readCompletion(completion: JsonObject, complete: boolean): ModelResponse {
  const choice = firstChoice(completion)
  return {
    id: asString(completion.id),
    model: asString(completion.model),
    parts: readMessage({ ...asObject(choice.message), role: "assistant" }).parts,
    stop: choice.finish_reason ? (STOP_REASONS.get(choice.finish_reason) ?? "other") : undefined,
    usage: isObject(completion.usage) ? readUsage(completion.usage) : undefined,
    error: readError(completion),
    complete,
  }
}

/** The text and the reasoning in one delta of a stream. */
export function readSaid(delta: JsonObject): { text: string; reasoning: string } {
  const { parts } = readMessage({ ...delta, role: "assistant", tool_calls: undefined })
  const joined = (type: "text" | "reasoning"): string =>
    partsOfType(parts, type)
      .map((part) => part.text)
      .join("")
  return { text: joined("text"), reasoning: joined("reasoning") }
}

interface StreamedCall {
  readonly index: unknown
  readonly id: string | undefined
  readonly isCustom: boolean
  name: string
  text: string
}

const asSent = ({ id, isCustom, name, text }: StreamedCall): JsonObject =>
  isCustom ? { id, custom: { name, input: text } } : { id, function: { name, arguments: text } }

/** Some hosts send no index, or the same one for every call, so a new id also begins a new call. */
function appendCall(calls: StreamedCall[], delta: JsonObject): void {
  const id = asString(delta.id) || undefined
  const piece = asObject(delta.function ?? delta.custom)
  let call = calls.findLast((known) => known.index === delta.index && (id === undefined || id === known.id))
  if (!call) {
    call = { index: delta.index, id, isCustom: isObject(delta.custom), name: "", text: "" }
    calls.push(call)
  }
  call.name ||= asString(piece.name) ?? ""
  call.text += asString(piece.arguments ?? piece.input) ?? ""
}

function readStream(body: string): ModelResponse {
  const completion: Record<string, unknown> = {}
  let content = ""
  let reasoning = ""
  const calls: StreamedCall[] = []
  const frames = eventData(body)
  let finishReason: unknown
  for (const data of frames) {
    const chunk = asObject(parseJson(data))
    const choice = firstChoice(chunk)
    const delta = asObject(choice.delta)
    for (const key of ["id", "model", "usage", "error"]) completion[key] = chunk[key] || completion[key]
    completion.usage ??= asObject(chunk.x_groq).usage
    const said = readSaid(delta)
    content += said.text
    reasoning += said.reasoning
    for (const call of asArray(delta.tool_calls)) appendCall(calls, asObject(call))
    finishReason = choice.finish_reason || finishReason
  }
  const choices = [{ message: { content, reasoning, tool_calls: calls.map(asSent) }, finish_reason: finishReason }]
  return readCompletion(
    { ...completion, choices },
    frames.at(-1) === "[DONE]" || Boolean(finishReason || completion.error),
  )
}

export function readResponse(body: string): ModelResponse {
  if (isEventStream(body)) return readStream(body)
  const completion = parseJson(body)
  return readCompletion(asObject(completion), completion !== undefined)
}
