import { blocksOf } from "../../dialects/anthropic/blocks.ts"
import { asArray, asObject, omit } from "../../json.ts"
import type { Editor } from "../codec.ts"
import { insertBeforeLast } from "../edits.ts"

export const editor: Editor = {
  say: (body, text, later) => ({
    ...body,
    messages: insertBeforeLast(asArray(body.messages), later, { role: "user", content: text }),
  }),
  appendSystem: (body, text) => ({ ...body, system: [...blocksOf(body.system || []), { type: "text", text }] }),
  replaceResult: (body, callId, text) => ({
    ...body,
    messages: asArray(body.messages)
      .map(asObject)
      .map((message) => {
        const blocks = blocksOf(message.content)
        const at = blocks.findIndex((block) => block.type === "tool_result" && block.tool_use_id === callId)
        if (at < 0) return message
        return { ...message, content: blocks.with(at, { ...omit(asObject(blocks[at]), ["is_error"]), content: text }) }
      }),
  }),
}
