// Puts canonical messages into strictly alternating turns, with a result for every call.

import type { Message, Part, ToolCallPart, ToolResultPart } from "../conversation.ts"
import { sha256 } from "../integrity.ts"
import { asObject } from "../json.ts"
import { partsOfType } from "../parts.ts"
import { blocksOf, loseBlock, wordsIn } from "./attachments.ts"
import {
  type AssistantTurn,
  afterPrefill,
  type Block,
  type Call,
  type Losses,
  type Media,
  type Result,
  type Turn,
  text,
  type UserTurn,
} from "./portable.ts"
import { FOREIGN_REASONING, type Signer } from "./signatures.ts"
import { asInputObject, portableName, type Toolbox } from "./tools.ts"

/** Anthropic limits the alphabet, and OpenAI the length. */
export const CALL_ID = /^[\w-]{1,40}$/

export interface TurnContext {
  readonly toolbox: Toolbox
  readonly signer: Signer
  readonly losses: Losses
  accepts(media: Media): boolean
}

/** Gemini's form has the words of the reasoning in one part, and its signature on a later call. */
function withSignaturesOnReasoning(parts: readonly Part[]): readonly Part[] {
  const first = parts.find((part) => part.type === "tool_call" && part.signature)
  if (!first) return parts
  const unsigned = partsOfType(parts, "reasoning").filter((part) => !part.signature)
  return parts.flatMap((part): Part[] => {
    if (part.type === "reasoning" && !part.signature) return []
    if (part.type !== "tool_call" || !part.signature) return [part]
    const words = part === first ? unsigned.map((thought) => thought.text).join("") : ""
    return [{ type: "reasoning", text: words, signature: part.signature }, part]
  })
}

class TurnBuilder {
  readonly turns: Turn[] = []
  readonly #ids = new Set<string>()
  /** The calls that still lack a result, each under the id that the agent knows it by. */
  readonly #open: { agentId: string; call: Call; results?: Result[]; position: number }[] = []

  constructor(private readonly context: TurnContext) {}

  add({ role, parts }: Message): void {
    for (const part of withSignaturesOnReasoning(parts)) {
      if (part.type === "tool_result") this.#addResult(part)
      else if (role === "assistant" || part.type === "tool_call") this.#addFromModel(part)
      else {
        const blocks = this.#blocks([part])
        const marked = blocks.map((block) =>
          block.type === "text" ? { ...block, isSystem: role === "system" } : block,
        )
        if (marked.length > 0) this.#user().blocks.push(...marked)
      }
    }
  }

  finish(): Turn[] {
    const { turns } = this
    if (turns.at(-1)?.role === "assistant" && this.#user().results.length === 0)
      this.#user().blocks.push(text(afterPrefill(this.context.losses)))
    if (turns[0]?.role !== "user") turns.unshift({ role: "user", results: [], blocks: [text("Begin.")] })
    if (this.#open.length > 0) this.context.losses.add("the missing result of a call, which became an error")
    return turns
  }

  #blocks(contents: ToolResultPart["content"]): Block[] {
    return contents.flatMap((content) => blocksOf(content, this.context.accepts, this.context.losses))
  }

  /** A new user turn starts with a failed result for each call, until the real one comes. */
  #user(): UserTurn {
    const last = this.turns.at(-1)
    if (last?.role === "user") return last
    const calls = last?.parts.filter((part) => part.type === "call") ?? []
    const results = calls.map((call): Result => ({ call, blocks: [text("The call gave no result.")], isError: true }))
    for (const open of this.#open) open.results ??= results
    const turn: UserTurn = { role: "user", results, blocks: [] }
    this.turns.push(turn)
    return turn
  }

  #assistant(): AssistantTurn {
    const last = this.turns.at(-1)
    if (last?.role === "assistant") return last
    const turn: AssistantTurn = { role: "assistant", parts: [] }
    this.turns.push(turn)
    return turn
  }

  #addResult({ callId, content, isError = false }: ToolResultPart): void {
    const turn = this.#user()
    const blocks = this.#blocks(content)
    const inTurn = this.#open.findIndex((open) => open.agentId === callId && open.results === turn.results)
    const at = inTurn >= 0 ? inTurn : this.#open.findLastIndex((open) => open.agentId === callId)
    const [open] = at < 0 ? [] : this.#open.splice(at, 1)
    if (open?.results) open.results[open.position] = { call: open.call, blocks, isError }
    else turn.blocks.push(text("The result of an earlier tool call:"), ...blocks)
  }

  #addFromModel(part: Exclude<Part, ToolResultPart>): void {
    const { losses } = this.context
    if (part.type === "reasoning") this.#addThought(part.text, part.signature || part.encrypted)
    else if (part.type === "tool_call") this.#addCall(part)
    else if (part.type === "image") losses.add("images that the model made")
    else {
      const words = part.type === "text" ? part.text : wordsIn(asObject(part.raw))
      if (words?.trim()) this.#assistant().parts.push(text(words.toWellFormed()))
      else if (part.type === "other") loseBlock(asObject(part.raw), losses)
    }
  }

  #addThought(words: string, sealed: string | undefined): void {
    const signed = this.context.signer.open(sealed)
    if (!signed) this.context.losses.add(FOREIGN_REASONING)
    else
      this.#assistant().parts.push({ type: "thought", text: words, ...signed, isWhole: signed.length === words.length })
  }

  #addCall(part: ToolCallPart): void {
    // Hashed and not cut, since long ids often differ only at the end.
    const isUsable = CALL_ID.test(part.callId) && !this.#ids.has(part.callId)
    const id = isUsable ? part.callId : `call_${sha256(`${this.#ids.size} ${part.callId}`).slice(0, 24)}`
    const call: Call = { type: "call", id, name: portableName(part), input: asInputObject(part.input) }
    const { parts } = this.#assistant()
    this.#ids.add(id)
    this.#open.push({ agentId: part.callId, call, position: parts.filter(({ type }) => type === "call").length })
    parts.push(call)
  }
}

export function turnsOf(messages: readonly Message[], context: TurnContext): Turn[] {
  const builder = new TurnBuilder(context)
  for (const message of messages) builder.add(message)
  return builder.finish()
}
