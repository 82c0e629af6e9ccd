// What the model saw in one request, and how that differs from what it saw in another.
import type { Message, ModelRequest, Part } from "../../spec/conversation.ts"
import { dialectNamed } from "../../spec/dialects/index.ts"
import { OrcaError } from "../../spec/errors.ts"
import { asObject, parseJson, sortedJson } from "../../spec/json.ts"
import { markInjected } from "../../spec/matching/injected.ts"
import { partText } from "../../spec/matching/question.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import { partsOfType } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { RequestBodies } from "../../spec/wire/bodies.ts"
import type { ModelExchange } from "./exchanges.ts"
import { outputOf } from "./texts.ts"
import { callSummary } from "./timeline.ts"
import { oneLine } from "./wording.ts"

/** One part of a message. */
export interface ContextItem {
  /** Counts the request's messages from 1. */
  readonly message: number
  readonly role: Message["role"]
  /** `injected` is text that the agent added on its own. */
  readonly kind: "prompt" | "injected" | "answer" | "call" | "result" | "reasoning" | "image" | "other"
  readonly bytes: number
  readonly summary: string
}

export interface SeenItem {
  readonly item: ContextItem
  /** Equal for the same part in two requests. */
  readonly key: string
}

function readRequest(bodies: RequestBodies, { request }: ModelExchange): ModelRequest {
  const { dialect, path } = request.data
  const read = dialectNamed(dialect)?.readRequest(asObject(parseJson(bodies.text(request))), path)
  if (read) return read
  throw new OrcaError({
    reason: "unreadable",
    message: `The body of request ${request.seq} cannot be read as ${dialect}.`,
  })
}

/** The whole request. Where the provider kept the conversation, the earlier turns are put back in front of it. */
export function requestAt({ events }: Run, turn: ModelExchange): ModelRequest {
  const bodies = new RequestBodies(events)
  const own = readRequest(bodies, turn)
  const stretches = [own.messages]
  let first = own
  for (let earlier = turn.parent; earlier && first.previousResponseId; earlier = earlier.parent) {
    const calls = earlier.calls.map(({ data }): Part => ({ type: "tool_call", ...data }))
    first = readRequest(bodies, earlier)
    stretches.push([
      ...first.messages,
      { role: "assistant", parts: [...(earlier.response?.data.content ?? []), ...calls] },
    ])
  }
  const { system = own.system } = turn.stated.system.data
  const { tools = own.tools } = turn.stated.tools.data
  const messages = stretches.reverse().flat()
  return { ...own, system, tools, messages: messages.filter(({ parts }) => parts.length > 0) }
}

export const bytesOf = (text: string): number => Buffer.byteLength(text)

function sizeOf(part: Part): number {
  if (part.type === "tool_result") return part.content.reduce((sum, inner) => sum + sizeOf(inner), 0)
  if (part.type === "image") return bytesOf(part.data ?? part.url ?? "")
  return bytesOf(part.type === "reasoning" ? part.text + (part.encrypted ?? "") : partText(part))
}

function kindOf(part: Part, role: Message["role"]): ContextItem["kind"] {
  if (part.type === "text")
    return role === "assistant" ? "answer" : part.injected || role === "system" ? "injected" : "prompt"
  return part.type === "tool_call" ? "call" : part.type === "tool_result" ? "result" : part.type
}

export function itemsOf({ manifest }: Run, { messages }: ModelRequest, rules: MatchRules): SeenItem[] {
  const calls = new Map(
    messages
      .flatMap(({ parts }) => partsOfType(parts, "tool_call"))
      .map((call) => [
        call.callId,
        `${call.name} ${oneLine(callSummary(call).replaceAll(`${manifest.place.root}/`, ""), 80)}`,
      ]),
  )
  return messages.flatMap((message, index) =>
    markInjected(message, rules).parts.map((part): SeenItem => {
      const text = partText(part)
      const callId = "callId" in part ? part.callId : undefined
      const call = callId === undefined ? undefined : calls.get(callId)
      const summary =
        part.type === "tool_call"
          ? (call ?? text)
          : call
            ? `${call}: ${(part.type === "tool_result" && outputOf(part.content)) || text}`
            : text
      const { role } = message
      return {
        item: {
          message: index + 1,
          role,
          kind: kindOf(part, role),
          bytes: sizeOf(part),
          summary: oneLine(summary, 160),
        },
        // An agent may fill in a call's defaults when it sends the call back.
        key: `${role} ${part.type} ${callId} ${part.type === "tool_call" && callId ? "" : text}`,
      }
    }),
  )
}

/** The items of one request that the other lacks. */
export function itemsNotIn(other: readonly SeenItem[], items: readonly SeenItem[]): ContextItem[] {
  const left = new Map<string, number>()
  for (const { key } of other) left.set(key, (left.get(key) ?? 0) + 1)
  return items.flatMap(({ key, item }) => {
    const spare = left.get(key) ?? 0
    left.set(key, spare - 1)
    return spare > 0 ? [] : [item]
  })
}

export const toolBytes = (tool: ModelRequest["tools"][number]): number => bytesOf(sortedJson(tool))
