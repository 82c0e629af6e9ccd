import { answeredCallId, inputOf, isFromModel, roleOf } from "../../dialects/responses/items.ts"
import { groupTurns } from "../../dialects/turns.ts"
import type { JsonObject } from "../../json.ts"
import type { Editor } from "../codec.ts"

const message = (role: string, text: string): JsonObject => ({
  type: "message",
  role,
  content: [{ type: "input_text", text }],
})

function say(body: JsonObject, text: string, later: number): JsonObject {
  const items = inputOf(body)
  // Indices, because equal items can be one object.
  const numbered = items
    .map((item, index) => ({ ...item, index }))
    .filter((item: JsonObject) => item.type !== "additional_tools")
  const next = later === 0 ? undefined : groupTurns(numbered, isFromModel).at(-later)?.[0]
  return { ...body, input: items.toSpliced(Number(next?.index ?? items.length), 0, message("user", text)) }
}

function appendSystem(body: JsonObject, text: string): JsonObject {
  if (body.instructions) return { ...body, instructions: `${body.instructions}\n\n${text}` }
  const items = inputOf(body)
  const first = items.findIndex((item) => roleOf(item) !== "system")
  return { ...body, input: items.toSpliced(first < 0 ? items.length : first, 0, message("developer", text)) }
}

export const editor: Editor = {
  say,
  appendSystem,
  replaceResult: (body, callId, output) => ({
    ...body,
    input: inputOf(body).map((item) => (answeredCallId(item) === callId ? { ...item, output } : item)),
  }),
}
