import type { Message, ModelRequest, Tool } from "../../conversation.ts"
import { asObject, asString, isObject, type JsonObject, omit, perObject } from "../../json.ts"
import { modelInPath } from "../dialect.ts"
import { groupTurns, turnCache } from "../turns.ts"
import {
  callIdAt,
  callPositions,
  camelCased,
  listOf,
  partsOf,
  readContent,
  readModelParts,
  readResult,
} from "./parts.ts"

const READ_FIELDS = ["model", "contents", "systemInstruction", "tools", "labels", "sessionId"]

const cached = turnCache()

function readDeclaration(declaration: JsonObject): Tool {
  const { name, description, parameters, parametersJsonSchema, ...extra } = camelCased(declaration)
  return {
    name: asString(name) ?? "",
    description: asString(description),
    parameters: parametersJsonSchema ?? parameters,
    extra,
  }
}

const readTools = perObject((tool: JsonObject): Tool[] =>
  Object.entries(camelCased(tool)).flatMap(([type, value]) =>
    type === "functionDeclarations"
      ? listOf(value).map(readDeclaration)
      : [{ name: type, extra: { ...asObject(value), type } }],
  ),
)

export const isFromModel = (content: JsonObject): boolean => content.role === "model"

function readMessages(contents: readonly JsonObject[]): Message[] {
  let turn = -1
  let modelTurn: readonly JsonObject[] = []
  let replies: JsonObject[] = []
  return groupTurns(contents, isFromModel).map((entries) => {
    const content = entries[0] as JsonObject
    if (isFromModel(content)) {
      modelTurn = entries
      replies = []
      turn++
      return cached([...entries, turn], () => ({
        role: "assistant",
        parts: readModelParts(entries.flatMap(partsOf), turn),
      }))
    }
    replies.push(content)
    return cached([content, turn, modelTurn[0], replies.length], () => readUserContent(replies, modelTurn, turn))
  })
}

/** Reads the last of the contents that have followed a model turn. */
function readUserContent(replies: readonly JsonObject[], modelTurn: readonly JsonObject[], turn: number): Message {
  const positionOf = callPositions(modelTurn)
  const read = (content: JsonObject): Message["parts"] =>
    partsOf(content).map((part) =>
      isObject(part.functionResponse)
        ? readResult(part.functionResponse, callIdAt(turn, positionOf(part.functionResponse)))
        : readContent(part),
    )
  // The earlier ones have taken their calls first.
  return { role: "user", parts: (modelTurn.length > 0 ? replies : replies.slice(-1)).map(read).at(-1) ?? [] }
}

export function readRequest(body: JsonObject, path: string): ModelRequest | undefined {
  // A Google login goes through Code Assist, which wraps the request.
  const request = camelCased(body.request ?? body)
  if (request.contents === undefined) return undefined
  const instruction = request.systemInstruction
  const system = typeof instruction === "string" ? [{ text: instruction }] : partsOf(asObject(instruction))
  return {
    model: modelInPath(path) ?? asString(body.model) ?? "",
    stream: path.includes(":streamGenerateContent"),
    system: system.map((part) => asString(part.text) ?? ""),
    messages: readMessages(listOf(request.contents)),
    tools: listOf(request.tools).flatMap(readTools),
    params: omit(request, READ_FIELDS),
  }
}
