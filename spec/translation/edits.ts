import type { ModelRequest } from "../conversation.ts"
import type { ForkEdit } from "../fork.ts"
import type { JsonObject } from "../json.ts"
import type { Editor } from "./codec.ts"

/**
 * How many messages follow the place for a new one. That is just before the model's next turn, so that it never parts
 * a call from its result, and before the system messages that must come directly before that turn.
 */
function messagesAfter({ messages }: ModelRequest, at: number): number {
  const next = messages.findIndex((message, index) => index >= at && message.role === "assistant")
  let place = next < 0 ? messages.length : next
  while (messages[place - 1]?.role === "system") place--
  return messages.length - place
}

export function applyEdits(
  body: JsonObject,
  request: ModelRequest,
  edits: readonly ForkEdit[],
  editor: Editor,
): JsonObject {
  // Places are counted from the end, where a message that was inserted earlier in the conversation does not move them.
  const inOrder = edits.toSorted((a, b) => ("at" in a ? a.at : 0) - ("at" in b ? b.at : 0))
  return inOrder.reduce((edited, edit) => {
    if (edit.kind === "say") return editor.say(edited, edit.text, messagesAfter(request, edit.at))
    if (edit.kind === "system-append") return editor.appendSystem(edited, edit.text)
    return editor.replaceResult(edited, edit.callId, edit.text)
  }, body)
}

export const insertBeforeLast = <Item>(items: readonly Item[], later: number, item: Item): Item[] =>
  items.toSpliced(items.length - later, 0, item)
