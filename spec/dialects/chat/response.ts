import type { ModelResponse, StopReason, Usage } from "../../conversation.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, parseJson } from "../../json.ts"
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

const TEXT_FIELDS = ["content", "refusal", "reasoning", "reasoning_content"] as const

function readUsage(usage: JsonObject): Usage {
  const cacheRead = asNumber(asObject(usage.prompt_tokens_details).cached_tokens)
  return {
    // This API counts cached tokens within the prompt's.
    input: (asNumber(usage.prompt_tokens) ?? 0) - (cacheRead ?? 0),
    output: asNumber(usage.completion_tokens) ?? 0,
    cacheRead,
    reasoning: asNumber(asObject(usage.completion_tokens_details).reasoning_tokens),
  }
}

const firstChoice = (body: JsonObject): JsonObject =>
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

interface StreamedCall {
  readonly index: unknown
  readonly id: string | undefined
  readonly function: { name: string; arguments: string }
}

/** Some hosts send no index, or the same one for every call, so a new id also begins a new call. */
function appendCall(calls: StreamedCall[], delta: JsonObject): void {
  const id = asString(delta.id) || undefined
  const piece = asObject(delta.function)
  let call = calls.findLast((known) => known.index === delta.index && (id === undefined || id === known.id))
  if (!call) {
    call = { index: delta.index, id, function: { name: "", arguments: "" } }
    calls.push(call)
  }
  call.function.name ||= asString(piece.name) ?? ""
  call.function.arguments += asString(piece.arguments) ?? ""
}

function readStream(body: string): ModelResponse {
  const completion: Record<string, unknown> = {}
  const texts: Record<string, string> = {}
  const calls: StreamedCall[] = []
  const frames = eventData(body)
  let finishReason: unknown
  for (const data of frames) {
    const chunk = asObject(parseJson(data))
    const choice = firstChoice(chunk)
    const delta = asObject(choice.delta)
    for (const key of ["id", "model", "usage", "error"]) completion[key] = chunk[key] || completion[key]
    for (const key of TEXT_FIELDS) texts[key] = (texts[key] ?? "") + (asString(delta[key]) ?? "")
    for (const call of asArray(delta.tool_calls)) appendCall(calls, asObject(call))
    finishReason = choice.finish_reason || finishReason
  }
  const choices = [{ message: { ...texts, tool_calls: calls }, finish_reason: finishReason }]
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
