import type { Content, Part } from "../../conversation.ts"
import { asArray, asObject, asString, type JsonObject, omit } from "../../json.ts"

function readContent(block: JsonObject): Content {
  const source = asObject(block.source)
  if (block.type === "text") return { type: "text", text: asString(block.text) ?? "" }
  if (block.type === "thinking") {
    return { type: "reasoning", text: asString(block.thinking) ?? "", signature: asString(block.signature) }
  }
  if (block.type === "redacted_thinking") return { type: "reasoning", text: "", encrypted: asString(block.data) }
  if (block.type === "image" && source.type !== "file") {
    return {
      type: "image",
      mediaType: asString(source.media_type),
      data: asString(source.data),
      url: asString(source.url),
    }
  }
  return { type: "other", raw: omit(block, ["cache_control"]) }
}

/** A lone text block may be sent as a string, and agents switch between the two from turn to turn. */
export const blocksOf = (content: unknown): JsonObject[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : asArray(content).map(asObject)

export function readBlock(block: JsonObject): Part {
  if (block.type === "tool_use") {
    return {
      type: "tool_call",
      callId: asString(block.id) ?? "",
      name: asString(block.name) ?? "",
      input: block.input ?? {},
    }
  }
  if (block.type === "tool_result") {
    return {
      type: "tool_result",
      callId: asString(block.tool_use_id) ?? "",
      content: blocksOf(block.content).map(readContent),
      isError: block.is_error === true || undefined,
    }
  }
  return readContent(block)
}
