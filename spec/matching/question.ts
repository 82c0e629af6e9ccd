// What a request asks and what it sends, in the one form that a recorded and a live request are both put into.
import type { Message, Part, Tool } from "../conversation.ts"
import { isCallHome } from "../dialects/housekeeping.ts"
import { sha256 } from "../integrity.ts"
import { parseJson, sortedJson } from "../json.ts"
import { partsOfType } from "../parts.ts"
import { DURATION, TIMESTAMP } from "./rules.ts"

export interface Novelty {
  readonly model: string
  readonly system: readonly string[]
  readonly tools: readonly Tool[]
  readonly params: unknown
  /** With injected text marked, and without tool results. */
  readonly added: readonly Message[]
  readonly revised: readonly Message[]
  readonly results: readonly { callId: string; content: readonly Part[]; isError?: boolean }[]
}

const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE

export function partText(part: Part): string {
  if (part.type === "text" || part.type === "reasoning") return part.text.toWellFormed().trim()
  if (part.type === "image") return `<image ${part.url ?? sha256(part.data ?? "")}>`
  if (part.type === "tool_call") return `<call ${part.name} ${sortedJson(part.input)}>`
  if (part.type === "tool_result") return part.content.map(partText).join("\n")
  return sortedJson(part.raw)
}

const isAsked = (part: Part): boolean =>
  part.type !== "tool_result" && part.type !== "reasoning" && !(part.type === "text" && part.injected)

/** What a person or the calling program asked since the last response. It must match for an answer to be served. */
export function askedIn({ added, revised, system }: Novelty, continues: boolean): string {
  const asked = [...revised, ...added].flatMap((message) =>
    message.role === "system" ? [] : message.parts.filter(isAsked),
  )
  if (asked.length > 0 || continues) return asked.map(partText).join("\n")
  // A conversation that opens with no question has its question in the system prompt.
  return [...system, ...added.flatMap((message) => message.parts.map(partText))].join("\n")
}

/** For a call that no dialect reads, the whole of it is the question. */
export function askedByCall(method: string, path: string, body: string): string {
  if (isCallHome(path)) return `${method} ${path}\n`
  const json = parseJson(body)
  return `${method} ${path}\n${json === undefined ? body : sortedJson(json)}`
}

/**
 * Masks what cannot make it a different question: the current time, and the timings in command output that a program
 * pastes into a later turn.
 */
export function loosen(asked: string, runStartedAt: number, continues: boolean): string {
  const timeless = asked.replace(TIMESTAMP, (text) => {
    const sinceStart = Date.parse(text) - runStartedAt
    return sinceStart > -MINUTE && sinceStart < DAY ? "<now>" : text
  })
  return continues && asked.includes("\n") ? timeless.replace(DURATION, "<duration>") : timeless
}

/** Everything new that a request sends beside its question, by slot. The order of parallel results does not count. */
export function slotsOf({ added, revised, results }: Novelty): Map<string, string> {
  const slots = new Map<string, string>()
  for (const { callId, content, isError } of results) {
    const name = `result ${callId}`
    const text = `${isError ? "[error]\n" : ""}${content.map(partText).join("\n")}`
    slots.set(name, slots.has(name) ? `${slots.get(name)}\n${text}` : text)
  }
  const context = added.flatMap((message) =>
    message.role === "system" ? message.parts : partsOfType(message.parts, "text").filter((part) => part.injected),
  )
  if (context.length > 0) slots.set("context", context.map(partText).join("\n"))
  const history = revised.flatMap((message) =>
    message.parts.filter((part) => message.role === "system" || !isAsked(part)),
  )
  if (history.length > 0) slots.set("history", history.map(partText).join("\n"))
  return slots
}

/** `normalise` must bring both runs to the same text. */
export const fingerprintOf = (novelty: Novelty, normalise: (text: string) => string): string =>
  [
    novelty.system.join("\n"),
    sortedJson([novelty.model, novelty.tools.map((tool) => tool.name), novelty.params]),
    [...slotsOf(novelty).values()].sort().join("\n"),
  ]
    .map((text) => sha256(normalise(text)).slice(0, 16))
    .join(" ")
