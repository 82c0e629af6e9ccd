import type { ModelResponse, Part, StopReason, Usage } from "../../conversation.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, parseJson } from "../../json.ts"
import { eventData, isEventStream } from "../../wire/sse.ts"
import { readError } from "../dialect.ts"
import { isFromModel, readItem } from "./items.ts"

const INCOMPLETE_REASONS = new Map<unknown, StopReason>([
  ["max_output_tokens", "length"],
  ["content_filter", "refusal"],
])

export const isLastEvent = (type: unknown): boolean =>
  /^(error|response\.(completed|done|incomplete|failed))$/.test(String(type))

function readUsage(usage: JsonObject): Usage {
  const details = asObject(usage.input_tokens_details)
  const [cacheRead, cacheWrite] = [asNumber(details.cached_tokens), asNumber(details.cache_write_tokens)]
  return {
    input: (asNumber(usage.input_tokens) ?? 0) - (cacheRead ?? 0) - (cacheWrite ?? 0),
    output: asNumber(usage.output_tokens) ?? 0,
    cacheRead,
    cacheWrite,
    reasoning: asNumber(asObject(usage.output_tokens_details).reasoning_tokens),
  }
}

function stopOf(response: JsonObject, parts: readonly Part[]): StopReason | undefined {
  if (response.status === "incomplete")
    return INCOMPLETE_REASONS.get(asObject(response.incomplete_details).reason) ?? "other"
  if (!/^completed?$/.test(String(response.status))) return undefined
  return parts.some((part) => part.type === "tool_call") ? "tool_calls" : "end"
}

/** What an item that was cut off looks like, by the type of its deltas. */
const UNFINISHED = new Map<unknown, (text: string) => JsonObject>([
  ["response.output_text.delta", (text) => ({ content: [{ type: "output_text", text }] })],
  ["response.reasoning_text.delta", (text) => ({ content: [{ type: "reasoning_text", text }] })],
  ["response.reasoning_summary_text.delta", (text) => ({ summary: [{ type: "summary_text", text }] })],
  ["response.function_call_arguments.delta", (text) => ({ arguments: text })],
  ["response.custom_tool_call_input.delta", (text) => ({ input: text })],
])

function assembleStream(body: string): { response: JsonObject; complete: boolean } {
  let response: JsonObject = {}
  let complete = false
  let lastKey: unknown
  const items = new Map<unknown, { item: JsonObject; text: string; deltaType?: unknown }>()
  for (const data of eventData(body)) {
    const event = asObject(parseJson(data))
    if (isObject(event.item)) {
      lastKey = event.output_index ?? event.item.id ?? event.item.call_id ?? items.size
      items.set(lastKey, { item: event.item, text: "" })
    } else if (UNFINISHED.has(event.type)) {
      const open = items.get(event.output_index ?? lastKey)
      if (open) Object.assign(open, { text: open.text + (asString(event.delta) ?? ""), deltaType: event.type })
    } else if (isObject(event.response)) response = event.response
    else if (event.type === "error") response = { ...response, error: event.error ?? { ...event, type: event.code } }
    complete ||= isLastEvent(event.type)
  }
  // The ChatGPT backend leaves the output out of its last event.
  if (asArray(response.output).length > 0) return { response, complete }
  const output = [...items.values()].map(({ item, text, deltaType }) => ({
    ...item,
    ...UNFINISHED.get(deltaType)?.(text),
  }))
  return { response: { ...response, output }, complete }
}

/** The response object, from a whole body or any beginning of one. */
function assemble(body: string): { response: JsonObject; complete: boolean } {
  if (isEventStream(body)) return assembleStream(body)
  const response = parseJson(body)
  return { response: asObject(response), complete: response !== undefined }
}

function readAssembled(response: JsonObject, complete: boolean): ModelResponse {
  const parts = asArray(response.output).map(asObject).filter(isFromModel).flatMap(readItem)
  return {
    id: asString(response.id),
    model: asString(response.model),
    parts,
    stop: stopOf(response, parts),
    usage: isObject(response.usage) ? readUsage(response.usage) : undefined,
    error: readError(response),
    complete,
  }
}

export function readResponse(body: string): ModelResponse {
  const { response, complete } = assemble(body)
  return { ...readAssembled(response, complete), output: asArray(response.output) }
}
