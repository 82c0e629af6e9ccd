import type { Content, Message, Part } from "../../conversation.ts"
import { asArray, asObject, asString, type JsonObject, omit, sortedJson } from "../../json.ts"
import { imageAt, readArguments } from "../chat/message.ts"

/** Made afresh by the client on every run. */
const BOOKKEEPING = ["id", "status", "internal_chat_message_metadata_passthrough"]
const MODEL_ITEM = /_call$|^(reasoning|compaction|mcp_list_tools|mcp_approval_request)$/

export const inputOf = ({ input }: JsonObject): JsonObject[] =>
  typeof input === "string" ? [{ role: "user", content: input }] : asArray(input).map(asObject)

export const isFromModel = (item: JsonObject): boolean =>
  item.role === "assistant" || item.execution === "server" || MODEL_ITEM.test(asString(item.type) ?? "")

/** The provider's own tools have no call id, or say that the server ran them. */
const clientCallId = (item: JsonObject): string | undefined =>
  item.execution === "server" ? undefined : asString(item.call_id)

export const answeredCallId = (item: JsonObject): string | undefined =>
  asString(item.type)?.endsWith("_output") ? clientCallId(item) : undefined

export function roleOf(item: JsonObject): Message["role"] {
  if (isFromModel(item)) return "assistant"
  return item.role === "system" || item.role === "developer" ? "system" : "user"
}

function readContentPart(part: JsonObject): Content {
  const text = asString(part.text) ?? asString(part.refusal)
  if (text !== undefined) return { type: "text", text }
  return typeof part.image_url === "string" ? imageAt(part.image_url) : { type: "other", raw: part }
}

function readContent(content: unknown): Content[] {
  if (typeof content === "string") return content === "" ? [] : [{ type: "text", text: content }]
  return [content ?? []].flat().map((part) => readContentPart(asObject(part)))
}

function readReasoning(item: JsonObject): Part {
  const pieces = asArray(item.content).length > 0 ? asArray(item.content) : asArray(item.summary)
  const text = pieces.map((piece) => asString(asObject(piece).text) ?? "").join("\n\n")
  return { type: "reasoning", text, encrypted: asString(item.encrypted_content) }
}

/** A built-in tool that the client runs, such as `local_shell`, is named after its type. */
const readCall = (item: JsonObject, type: string, callId: string): Part => ({
  type: "tool_call",
  callId,
  name: asString(item.name) ?? type.replace(/_call$/, ""),
  namespace: asString(item.namespace),
  input: asString(item.input) ?? item.action ?? item.actions ?? item.operation ?? readArguments(item.arguments),
})

function readOutput(item: JsonObject): Content[] {
  if (!Array.isArray(item.tools)) return readContent(item.output)
  return [{ type: "text", text: `These tools are now available: ${sortedJson(item.tools.map(toolName))}` }]
}

const toolName = (tool: unknown): unknown => asObject(tool).name ?? asObject(tool).type

export function readItem(item: JsonObject): Part[] {
  const type = asString(item.type) ?? "message"
  const callId = clientCallId(item)
  if (type === "message") return readContent(item.content)
  if (type === "reasoning") return [readReasoning(item)]
  if (callId !== undefined && type.endsWith("_call")) return [readCall(item, type, callId)]
  if (callId !== undefined && type.endsWith("_output"))
    return [{ type: "tool_result", callId, content: readOutput(item) }]
  // An `item_reference` is nothing but its id.
  return [{ type: "other", raw: type === "item_reference" ? item : omit(item, BOOKKEEPING) }]
}
