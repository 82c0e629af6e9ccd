import type { Message, ModelRequest } from "../conversation.ts"
import type { JsonObject } from "../json.ts"
import { textOf } from "../parts.ts"

/** The system messages that open a conversation are its system prompt. When there are no others, they are the question. */
export function splitSystem(messages: readonly Message[]): Pick<ModelRequest, "system" | "messages"> {
  const count = Math.max(
    messages.findIndex((message) => message.role !== "system"),
    0,
  )
  return { system: messages.slice(0, count).map((message) => textOf(message.parts)), messages: messages.slice(count) }
}

/** Some APIs spread one assistant turn over several entries. Every other entry stands alone. */
export function groupTurns(
  entries: readonly JsonObject[],
  isFromModel: (entry: JsonObject) => boolean,
): JsonObject[][] {
  const turns: JsonObject[][] = []
  let open: JsonObject[] | undefined
  for (const entry of entries) {
    const fromModel = isFromModel(entry)
    if (open && fromModel) open.push(entry)
    else {
      turns.push([entry])
      open = fromModel ? turns.at(-1) : undefined
    }
  }
  return turns
}

/** Reads a resent turn once. `inputs` is all that the reading depends on, and begins with the turn's first entry. */
export function turnCache(): (inputs: readonly unknown[], read: () => Message) => Message {
  const known = new WeakMap<object, { inputs: readonly unknown[]; message: Message }>()
  return (inputs, read) => {
    const last = known.get(inputs[0] as object)
    if (last?.inputs.length === inputs.length && last.inputs.every((input, at) => input === inputs[at]))
      return last.message
    const message = read()
    known.set(inputs[0] as object, { inputs, message })
    return message
  }
}
