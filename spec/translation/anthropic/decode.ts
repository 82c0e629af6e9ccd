import { readBlock } from "../../dialects/anthropic/blocks.ts"
import { appendDelta, withInput } from "../../dialects/anthropic/response.ts"
import { asObject, asString, type JsonObject } from "../../json.ts"
import type { Delta } from "../codec.ts"

function wordsOf({ text, thinking }: JsonObject): Delta[] {
  if (typeof text === "string") return [{ type: "text", text }]
  return asString(thinking) ? [{ type: "reasoning", text: String(thinking) }] : []
}

export function decoder(): (event: JsonObject) => Delta[] {
  const blocks = new Map<unknown, Record<string, unknown>>()
  return (event) => {
    if (event.type === "content_block_start") {
      blocks.set(event.index, { ...asObject(event.content_block) })
      return wordsOf(asObject(event.content_block))
    }
    if (event.type === "content_block_delta") {
      appendDelta(blocks.get(event.index), asObject(event.delta))
      return wordsOf(asObject(event.delta))
    }
    if (event.type !== "content_block_stop") return []
    const part = readBlock(withInput(blocks.get(event.index) ?? {}))
    if (part.type === "reasoning") return [{ ...part, type: "reasoning-end" }]
    return part.type === "text" ? [] : [part]
  }
}
