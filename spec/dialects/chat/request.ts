import type { ModelRequest, Tool } from "../../conversation.ts"
import { asArray, asObject, asString, type JsonObject, omit, perObject } from "../../json.ts"
import { textOf } from "../../parts.ts"
import { readMessage } from "./message.ts"

const CALLER_FIELDS = ["user", "metadata", "prompt_cache_key", "safety_identifier"]

const readEachMessage = perObject(readMessage)

const readTool = perObject((tool: JsonObject): Tool => {
  const definition = asObject(tool.function ?? tool.custom ?? tool)
  return {
    name: asString(definition.name) ?? asString(tool.type) ?? "",
    description: asString(definition.description),
    parameters: definition.parameters,
    extra: omit(definition, ["name", "description", "parameters"]),
  }
})

export function readRequest(body: JsonObject): ModelRequest | undefined {
  if (!Array.isArray(body.messages)) return undefined
  const messages = body.messages.map((message) => readEachMessage(asObject(message)))
  // When there are only system messages, they are the question.
  const systemCount = Math.max(
    messages.findIndex((message) => message.role !== "system"),
    0,
  )
  return {
    model: asString(body.model) ?? "",
    stream: body.stream === true,
    system: messages.slice(0, systemCount).map((message) => textOf(message.parts)),
    messages: messages.slice(systemCount),
    tools: asArray(body.tools).map((tool) => readTool(asObject(tool))),
    params: omit(body, ["model", "stream", "messages", "tools", ...CALLER_FIELDS]),
  }
}
