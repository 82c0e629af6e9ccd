import type { Message, ModelRequest, Tool } from "../../conversation.ts"
import { asArray, asObject, asString, type JsonObject, omit, perObject } from "../../json.ts"
import { modelInPath } from "../dialect.ts"
import { blocksOf, readBlock } from "./blocks.ts"

/** Claude Code sends this as a system block. It is a header, and can change with every request. */
const BILLING_HEADER = "x-anthropic-billing-header:"

const readMessage = perObject(
  (message: JsonObject): Message => ({
    role: message.role === "assistant" || message.role === "system" ? message.role : "user",
    parts: blocksOf(message.content).map(readBlock),
  }),
)

const readTool = perObject(
  (tool: JsonObject): Tool => ({
    name: asString(tool.name) ?? asString(tool.type) ?? "",
    description: asString(tool.description),
    parameters: tool.input_schema,
    extra: omit(tool, ["name", "description", "input_schema", "cache_control"]),
  }),
)

export function readRequest(body: JsonObject, path: string): ModelRequest | undefined {
  if (!Array.isArray(body.messages)) return undefined
  return {
    model: asString(body.model) ?? modelInPath(path) ?? "",
    stream: body.stream === true,
    system: blocksOf(body.system)
      .map((block) => asString(block.text) ?? "")
      .filter((text) => !text.startsWith(BILLING_HEADER)),
    messages: body.messages.map((message) => readMessage(asObject(message))),
    tools: asArray(body.tools).map((tool) => readTool(asObject(tool))),
    params: omit(body, ["model", "stream", "system", "messages", "tools", "metadata", "cache_control"]),
  }
}
