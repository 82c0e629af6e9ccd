import { callIdAt, callPositions, listOf, partsOf } from "../../dialects/gemini/parts.ts"
import { isFromModel } from "../../dialects/gemini/request.ts"
import { groupTurns } from "../../dialects/turns.ts"
import { asObject, isObject, type JsonObject, omit } from "../../json.ts"
import type { Editor } from "../codec.ts"
import { insertBeforeLast } from "../edits.ts"
import { inRequest } from "./adapt.ts"

const withTurns = (body: JsonObject, change: (turns: JsonObject[][]) => JsonObject[][]): JsonObject =>
  inRequest(body, (request) => ({
    ...request,
    contents: change(groupTurns(listOf(request.contents), isFromModel)).flat(),
  }))

function replaceResult(turns: JsonObject[][], callId: string, output: string): JsonObject[][] {
  let turn = -1
  let positionOf = callPositions([])
  const replace = (part: JsonObject): JsonObject =>
    isObject(part.functionResponse) && callIdAt(turn, positionOf(part.functionResponse)) === callId
      ? { functionResponse: { ...omit(part.functionResponse, ["parts"]), response: { output } } }
      : part
  return turns.map((entries) => {
    if (!entries.some(isFromModel))
      return entries.map((content) => ({ ...content, parts: partsOf(content).map(replace) }))
    turn++
    positionOf = callPositions(entries)
    return entries
  })
}

export const editor: Editor = {
  say: (body, text, later) =>
    withTurns(body, (turns) => insertBeforeLast(turns, later, [{ role: "user", parts: [{ text }] }])),
  appendSystem: (body, text) =>
    inRequest(body, ({ systemInstruction: given, ...request }) => {
      const parts = typeof given === "string" ? [{ text: given }] : partsOf(asObject(given))
      return { ...request, systemInstruction: { ...asObject(given), parts: [...parts, { text }] } }
    }),
  replaceResult: (body, callId, text) => withTurns(body, (turns) => replaceResult(turns, callId, text)),
}
