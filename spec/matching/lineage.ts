// Works out which earlier response a request continues, from the assistant turns that it echoes.
import { isDeepStrictEqual } from "node:util"
import { pushTo } from "../collections.ts"
import type { Message, ModelRequest, ModelResponse, Part, ToolCallPart } from "../conversation.ts"
import { sha256 } from "../integrity.ts"
import { perObject, sortedJson } from "../json.ts"
import { partsOfType, textOf } from "../parts.ts"

/** How many responses with the same text or ids are compared to find the one that a request continues. */
const CANDIDATES = 256

export interface Turn<Tag> {
  readonly tag: Tag
  readonly anchors: readonly string[]
  readonly parent: Turn<Tag> | undefined
  /** Dropped once the conversation is two turns on, so that memory does not grow with its square. */
  messages: readonly Message[] | undefined
}

export interface Position<Tag> {
  readonly parent?: Turn<Tag>
  /** The messages after the parent's response. All of them when there is no parent. */
  readonly added: readonly Message[]
  /** Messages before it that the parent's request did not hold. */
  readonly revised: readonly Message[]
}

/** What identifies an assistant turn when it is echoed: its tool-call ids, or else its text. */
function anchorsOf(parts: readonly Part[]): string[] {
  const calls = partsOfType(parts, "tool_call")
  const nameOf = (call: ToolCallPart): string =>
    call.callId && !call.positional ? call.callId : sha256(call.name + sortedJson(call.input))
  if (calls.length > 0) return calls.map((call) => `call ${nameOf(call)}`)
  const text = textOf(parts).replace(/\s+/g, "")
  return text === "" ? [] : [`text ${sha256(text)}`]
}

const echoedAnchors = perObject((message: Message) => (message.role === "assistant" ? anchorsOf(message.parts) : []))
const identityOf = perObject((message: Message) => sha256(JSON.stringify(message)))

function revisedSince(before: readonly Message[] | undefined, now: readonly Message[]): Message[] {
  if (!before) return []
  const moved = now.filter(
    (message, index) => message.role !== "assistant" && !isDeepStrictEqual(message, before[index]),
  )
  if (moved.length === 0) return []
  const known = new Set(before.map(identityOf))
  return moved.filter((message) => !known.has(identityOf(message)))
}

function positionAfter<Tag>(parent: Turn<Tag>, messages: readonly Message[], lastEcho: number): Position<Tag> {
  // Some agents echo one response as several messages, with each call's result between them.
  const isEcho = (message: Message): boolean => echoedAnchors(message).some((anchor) => parent.anchors.includes(anchor))
  let first = lastEcho
  for (let index = lastEcho - 1; index >= 0 && parent.anchors.length > 1; index--) {
    const message = messages[index] as Message
    if (message.role !== "assistant") continue
    if (!isEcho(message) || index < (parent.messages?.length ?? 0)) break
    first = index
  }
  return {
    parent,
    added: messages.slice(first).filter((message, offset) => first + offset > lastEcho || message.role !== "assistant"),
    revised: revisedSince(parent.messages, messages.slice(0, first)),
  }
}

export class Lineage<Tag> {
  readonly #turns = new Map<string, Turn<Tag>[]>()

  remember(tag: Tag, request: ModelRequest, position: Position<Tag>, response: ModelResponse): void {
    const { parent } = position
    const anchors = anchorsOf(response.parts)
    const turn = { tag, anchors, parent, messages: request.messages }
    for (const anchor of anchors) pushTo(this.#turns, anchor, turn)
    if (response.id) pushTo(this.#turns, `response ${response.id}`, turn)
    if (parent?.parent) parent.parent.messages = undefined
  }

  locate({ messages, previousResponseId }: ModelRequest): Position<Tag> {
    for (let index = messages.length - 1; index >= 0; index--) {
      const anchor = echoedAnchors(messages[index] as Message).at(-1)
      const candidates = anchor === undefined ? undefined : this.#turns.get(anchor)
      if (candidates) return this.#best(candidates, messages, index)
    }
    return { parent: this.#turns.get(`response ${previousResponseId}`)?.at(-1), added: messages, revised: [] }
  }

  /** Many responses can say "Done.". The right one is that whose request this one repeats; failing that, the latest. */
  #best(candidates: readonly Turn<Tag>[], messages: readonly Message[], lastEcho: number): Position<Tag> {
    const recent = candidates.slice(-CANDIDATES)
    const repeated = recent.findLast(
      (turn) =>
        turn.messages?.length === lastEcho &&
        turn.messages.every((message, index) => isDeepStrictEqual(message, messages[index])),
    )
    if (repeated) return positionAfter(repeated, messages, lastEcho)
    const open = recent.filter((turn) => turn.messages)
    return (open.length > 0 ? open : recent.slice(-1))
      .map((turn) => positionAfter(turn, messages, lastEcho))
      .reduce((best, position) => (position.revised.length <= best.revised.length ? position : best))
  }
}
