import type { ModelRequest, Tool } from "../../conversation.ts"
import { asArray, asObject, asString, type JsonObject, omit, perObject } from "../../json.ts"
import { CALLER_FIELDS } from "../chat/request.ts"
import { groupTurns, splitSystem, turnCache } from "../turns.ts"
import { inputOf, isFromModel, readItem, roleOf } from "./items.ts"

/** `type` is there only over WebSocket. */
const READ_FIELDS = ["type", "model", "stream", "instructions", "input", "tools", "client_metadata", ...CALLER_FIELDS]

const cached = turnCache()

const readTools: (tool: JsonObject) => Tool[] = perObject((tool: JsonObject): Tool[] => {
  const name = asString(tool.name) ?? asString(tool.type) ?? ""
  if (tool.type === "namespace") return toolsIn(tool).map((member) => ({ ...member, namespace: name }))
  const extra = omit(tool, ["name", "description", "parameters"])
  return [{ name, description: asString(tool.description), parameters: tool.parameters, extra }]
})

const toolsIn = (holder: JsonObject): Tool[] => asArray(holder.tools).flatMap((tool) => readTools(asObject(tool)))

const declaresTools = (item: JsonObject): boolean =>
  item.type === "additional_tools" || item.type === "tool_search_output"

export function readRequest(body: JsonObject): ModelRequest | undefined {
  if (body.input === undefined && body.prompt === undefined && body.previous_response_id === undefined) return undefined
  const items = inputOf(body)
  const turns = groupTurns(
    items.filter((item) => item.type !== "additional_tools"),
    isFromModel,
  ).map((turn) => cached(turn, () => ({ role: roleOf(turn[0] as JsonObject), parts: turn.flatMap(readItem) })))
  const { system, messages } = splitSystem(turns)
  const instructions = asString(body.instructions)
  return {
    model: asString(body.model) ?? "",
    stream: body.stream === true || body.type === "response.create",
    system: instructions ? [instructions, ...system] : system,
    messages,
    tools: [body, ...items.filter(declaresTools)].flatMap(toolsIn),
    params: omit(body, READ_FIELDS),
    previousResponseId: asString(body.previous_response_id),
  }
}
