import type { ModelRequest, ModelResponse, Part, StopReason, Usage } from "../../conversation.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, parseJson } from "../../json.ts"
import { eventData, isEventStream } from "../../wire/sse.ts"
import { readError } from "../dialect.ts"
import { listOf, partsOf, readModelParts } from "./parts.ts"

const REFUSALS = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|MODEL_ARMOR/

function readUsage(usage: JsonObject): Usage {
  const count = (name: string): number => asNumber(usage[name]) ?? 0
  return {
    // Cached tokens are counted within the prompt's, and thoughts beside the answer's.
    input: count("promptTokenCount") + count("toolUsePromptTokenCount") - count("cachedContentTokenCount"),
    output: count("candidatesTokenCount") + count("thoughtsTokenCount"),
    cacheRead: asNumber(usage.cachedContentTokenCount),
    reasoning: asNumber(usage.thoughtsTokenCount),
  }
}

function stopOf(reason: string, parts: readonly Part[]): StopReason {
  if (reason === "STOP") return parts.some((part) => part.type === "tool_call") ? "tool_calls" : "end"
  if (reason === "MAX_TOKENS") return "length"
  return REFUSALS.test(reason) ? "refusal" : "other"
}

export const unwrapped = (chunk: unknown): JsonObject => asObject(asObject(chunk).response ?? chunk)

export const firstCandidate = (chunk: JsonObject): JsonObject =>
  asObject(asArray(chunk.candidates).find((candidate) => !asObject(candidate).index))

export function readResponse(body: string, request?: ModelRequest): ModelResponse {
  // Without `alt=sse`, a stream is one JSON list of chunks.
  const whole = isEventStream(body) ? undefined : parseJson(body)
  // An error in mid-stream comes as bare JSON after the last event.
  const bare = whole === undefined ? (parseJson(body.slice(body.search(/(?<=\n\r?\n)\{\s*"error"|$/))) ?? []) : whole
  const chunks = [...(whole === undefined ? eventData(body).map(parseJson) : []), ...listOf(bare)].map(unwrapped)
  const candidates = chunks.map(firstCandidate)
  const last: JsonObject = Object.assign(
    {},
    ...chunks.slice(0, 1),
    chunks.findLast((chunk) => chunk.usageMetadata),
    chunks.at(-1),
  )
  const turn = request?.messages.filter((message) => message.role === "assistant").length ?? 0
  const parts = readModelParts(
    candidates.flatMap((candidate) => partsOf(asObject(candidate.content))),
    turn,
  )
  const reason = asString(candidates.findLast((candidate) => candidate.finishReason)?.finishReason)
  const stop = asObject(last.promptFeedback).blockReason ? "refusal" : reason ? stopOf(reason, parts) : undefined
  return {
    id: asString(last.responseId),
    model: asString(last.modelVersion),
    parts,
    stop,
    usage: isObject(last.usageMetadata) ? readUsage(last.usageMetadata) : undefined,
    error: readError(last),
    complete: whole !== undefined || stop !== undefined || Boolean(last.error),
  }
}
