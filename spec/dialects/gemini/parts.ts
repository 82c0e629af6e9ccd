import type { Content, Part } from "../../conversation.ts"
import { asArray, asObject, asString, isObject, type JsonObject, omit } from "../../json.ts"

/** This API takes every field in camelCase and in snake_case. */
export const camelCased = (value: unknown): JsonObject =>
  Object.fromEntries(
    Object.entries(asObject(value)).map(([key, item]) => [
      key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()),
      item,
    ]),
  )

/** A list of one may be given as that one. */
export const listOf = (value: unknown): JsonObject[] => [value ?? []].flat().map(asObject)

export const partsOf = (content: JsonObject): JsonObject[] => listOf(content.parts).map(camelCased)

/**
 * The provider seldom gives a call an id, and clients make up a new one on each run. So a call is named by its place:
 * the number of model turns before it, and its position among the calls of its turn.
 */
export const callIdAt = (turn: number, position: number): string => `call_${turn}_${position}`

export function readContent(part: JsonObject): Content {
  const signature = asString(part.thoughtSignature)
  if (typeof part.text === "string")
    return part.thought ? { type: "reasoning", text: part.text, signature } : { type: "text", text: part.text }
  const media = camelCased(part.inlineData ?? part.fileData)
  const mediaType = asString(media.mimeType)
  if (!mediaType?.startsWith("image/")) return { type: "other", raw: omit(part, ["thoughtSignature"]) }
  return { type: "image", mediaType, data: asString(media.data), url: asString(media.fileUri) }
}

/** Joins the pieces that streaming cut a text into. */
function append(parts: Part[], part: Part): void {
  const last = parts.at(-1)
  if (part.type !== "text" && part.type !== "reasoning") parts.push(part)
  else if (last?.type === part.type) parts[parts.length - 1] = { ...part, text: last.text + part.text }
  else if (part.text !== "") parts.push(part)
}

export function readModelParts(wireParts: readonly JsonObject[], turn: number): Part[] {
  const parts: Part[] = []
  let position = 0
  for (const part of wireParts) {
    if (!isObject(part.functionCall)) append(parts, readContent(part))
    else {
      const { name, args } = part.functionCall
      const call = { callId: callIdAt(turn, position++), name: asString(name) ?? "", input: args ?? {} }
      parts.push({ type: "tool_call", ...call, positional: true, signature: asString(part.thoughtSignature) })
    }
  }
  return parts
}

/** A result is an object. Clients wrap plain text in one of a single field, such as `output` or `error`. */
export function readResult({ response, parts }: JsonObject, callId: string): Part {
  const values = Object.values(asObject(response))
  const text = values.length === 1 && typeof values[0] === "string" ? values[0] : JSON.stringify(response ?? {})
  const attached = asArray(parts).map((part) => readContent(camelCased(part)))
  const isError = Boolean(asObject(response).error) || undefined
  return { type: "tool_result", callId, content: [{ type: "text", text }, ...attached], isError }
}

/** Ties each result to the position of its call: by the id that the client gave both, or else by name, in order. */
export function callPositions(modelTurn: readonly JsonObject[]): (result: JsonObject) => number {
  const calls = modelTurn.flatMap(partsOf).flatMap((part) => (isObject(part.functionCall) ? [part.functionCall] : []))
  const answered = new Set<number>()
  return ({ id, name }) => {
    const byId = calls.findIndex((call, at) => id && call.id === id && !answered.has(at))
    const position = byId >= 0 ? byId : calls.findIndex((call, at) => call.name === name && !answered.has(at))
    answered.add(position)
    return position
  }
}
