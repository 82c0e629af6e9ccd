import type { Content, Message, Part } from "../../conversation.ts"
import { asArray, asObject, asString, type JsonObject, omit, parseJson } from "../../json.ts"
import { textOf } from "../../parts.ts"

export function imageAt(url: string): Content {
  const header = /^data:([^;,]*);base64,/.exec(url)
  return header ? { type: "image", mediaType: header[1], data: url.slice(header[0].length) } : { type: "image", url }
}

/** Arguments come as JSON text, which a model can get wrong. */
export const readArguments = (value: unknown): unknown =>
  typeof value === "string" ? (value === "" ? {} : (parseJson(value) ?? value)) : (value ?? {})

function readContentPart(part: JsonObject): Content {
  const url = asString(asObject(part.image_url).url) ?? asString(part.image_url)
  if (part.type === "text") return { type: "text", text: asString(part.text) ?? "" }
  // Mistral's form of reasoning.
  if (part.type === "thinking") return { type: "reasoning", text: textOf(readContent(part.thinking)) }
  return url === undefined ? { type: "other", raw: omit(part, ["cache_control"]) } : imageAt(url)
}

function readContent(content: unknown): Content[] {
  if (typeof content === "string") return content === "" ? [] : [{ type: "text", text: content }]
  return asArray(content).map((part) => readContentPart(asObject(part)))
}

function readToolCall(call: JsonObject): Part {
  const target = asObject(call.function ?? call.custom)
  return {
    type: "tool_call",
    callId: asString(call.id) ?? "",
    name: asString(target.name) ?? "",
    input: asString(target.input) ?? readArguments(target.arguments),
  }
}

function readAssistantParts(message: JsonObject): Part[] {
  const reasoning = asString(message.reasoning_content) || asString(message.reasoning)
  // Snowflake fills the fields that it does not use with empty values.
  const calls = asObject(message.function_call).name
    ? [{ function: message.function_call }]
    : asArray(message.tool_calls)
  return [
    ...(reasoning ? [{ type: "reasoning", text: reasoning } as const] : []),
    ...readContent(message.content),
    ...readContent(message.refusal),
    ...calls.map((call) => readToolCall(asObject(call))),
  ]
}

export function readMessage(message: JsonObject): Message {
  const { role } = message
  if (role === "assistant") return { role, parts: readAssistantParts(message) }
  const content = readContent(message.content)
  if (role === "tool" || role === "function") {
    return { role: "user", parts: [{ type: "tool_result", callId: asString(message.tool_call_id) ?? "", content }] }
  }
  return { role: role === "system" || role === "developer" ? "system" : "user", parts: content }
}
