// The text in a tool's input, a prompt and a tool's result, without what agents wrap around it.
import type { Content, Message } from "../../spec/conversation.ts"
import { asObject, asString, parseJson } from "../../spec/json.ts"
import { partsOfType, promptOf } from "../../spec/parts.ts"

/** Every text in a tool's input, however deep. */
export const textsIn = (input: unknown): string[] =>
  typeof input === "string" ? [input] : typeof input === "object" && input ? Object.values(input).flatMap(textsIn) : []

const TAGGED_BLOCK = /^<([\w-]+)>[\s\S]*<\/[\w-]+>$/

/** What a request asks, for people to read. Tagged blocks beside plain words are the agent's, even where no rule says so. */
export function promptIn(added: readonly Message[]): string {
  const plain = added.map(({ role, parts }) => ({
    role,
    parts: parts.filter((part) => part.type !== "text" || !TAGGED_BLOCK.test(part.text.trim())),
  }))
  return promptOf(plain) || promptOf(added)
}

const LINE_NUMBER = /^ *\d+[\t→]/gm
const OUTPUT_HEADER = /^(?:Chunk ID|Script \w+|Exit code:)[\s\S]{0,200}?\bOutput:\s/

/** A tool's result for people to read, without the line numbers, timings and ids that agents add. */
export const outputOf = (content: readonly Content[]): string =>
  partsOfType(content, "text")
    .map(({ text }) => {
      const wrapped = text.startsWith('{"chunk_id"') ? asString(asObject(parseJson(text)).output) : undefined
      return wrapped ?? (/^ *\d+[\t→]/.test(text) ? text.replace(LINE_NUMBER, "") : text.replace(OUTPUT_HEADER, ""))
    })
    .join("\n")
