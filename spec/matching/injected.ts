import type { Message, Part } from "../conversation.ts"
import type { MatchRules } from "./rules.ts"

function split(part: Part, pattern: RegExp): Part[] {
  if (part.type !== "text" || part.injected) return [part]
  const parts: Part[] = []
  let at = 0
  for (const { 0: text, index } of part.text.matchAll(pattern)) {
    parts.push({ type: "text", text: part.text.slice(at, index) }, { type: "text", text, injected: true })
    at = index + text.length
  }
  parts.push({ type: "text", text: part.text.slice(at) })
  return parts.filter((piece) => piece.type === "text" && piece.text.trim() !== "")
}

/** Separates what the agent injected into a user message from what was asked. */
export function markInjected(message: Message, rules: MatchRules): Message {
  if (message.role !== "user") return message
  const parts = (rules.injected ?? []).reduce(
    (marked, pattern) => marked.flatMap((part) => split(part, pattern)),
    message.parts,
  )
  return { role: "user", parts }
}
