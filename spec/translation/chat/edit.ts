import { asArray, asObject, type JsonObject } from "../../json.ts"
import type { Editor } from "../codec.ts"
import { insertBeforeLast } from "../edits.ts"

/** Many servers take one system message only, so the text joins the one that is there. */
function appendSystem(body: JsonObject, text: string): JsonObject {
  const messages = asArray(body.messages).map(asObject)
  const [first] = messages
  if (first?.role !== "system" && first?.role !== "developer")
    return { ...body, messages: [{ role: "system", content: text }, ...messages] }
  const content = Array.isArray(first.content)
    ? [...first.content, { type: "text", text }]
    : `${first.content}\n\n${text}`
  return { ...body, messages: messages.with(0, { ...first, content }) }
}

export const editor: Editor = {
  say: (body, text, later) => ({
    ...body,
    messages: insertBeforeLast(asArray(body.messages), later, { role: "user", content: text }),
  }),
  appendSystem,
  replaceResult: (body, callId, text) => ({
    ...body,
    messages: asArray(body.messages)
      .map(asObject)
      .map((message) => (message.tool_call_id === callId ? { ...message, content: text } : message)),
  }),
}
