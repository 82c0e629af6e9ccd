import type { ModelRequest, Tool } from "../../conversation.ts"
import { asArray, asObject, asString, type JsonObject, omit, perObject } from "../../json.ts"
import { modelInPath } from "../dialect.ts"
import { splitSystem } from "../turns.ts"
import { readMessage } from "./message.ts"

export const CALLER_FIELDS = ["user", "metadata", "prompt_cache_key", "safety_identifier"]

const readEachMessage = perObject(readMessage)

const readTool = perObject((tool: JsonObject): Tool => {
  const definition = asObject(tool.function ?? tool.custom ?? tool)
  return {
    name: asString(definition.name) ?? asString(tool.type) ?? "",
    description: asString(definition.description),
    parameters: definition.parameters,
    extra: { type: tool.type, ...omit(definition, ["name", "description", "parameters"]) },
  }
})

export function readRequest(body: JsonObject, path: string): ModelRequest | undefined {
  if (!Array.isArray(body.messages)) return undefined
  return {
    model: asString(body.model) ?? modelInPath(path) ?? "",
    stream: body.stream === true,
    ...splitSystem(body.messages.map((message) => readEachMessage(asObject(message)))),
    tools: asArray(body.tools).map((tool) => readTool(asObject(tool))),
    params: omit(body, ["model", "stream", "messages", "tools", ...CALLER_FIELDS]),
  }
}
