import type { JsonObject } from "../../json.ts"
import { geminiVersion, withinLimit } from "../models.ts"
import {
  type AssistantTurn,
  asUserText,
  type Block,
  type Losses,
  mediaIn,
  type Portable,
  textIn,
  type UserTurn,
} from "../portable.ts"
import { insteadOfJsonMode, isAnyJson } from "../settings.ts"
import { outputLimit, thinkingFor, withFirstCallSigned } from "./adapt.ts"

const MODES = { auto: "AUTO", none: "NONE", required: "ANY" }
const MOST_STOP_SEQUENCES = 5

/** Before Gemini 3, JSON mode and tools exclude each other. */
export const takesJsonMode = (model: string, tools: readonly unknown[]): boolean =>
  tools.length === 0 || geminiVersion(model) >= 300

function writeBlock(block: Block, losses: Losses): JsonObject {
  if (block.type === "text") return { text: asUserText(block, losses) }
  const { mediaType: mimeType, data, url } = block
  return url ? { fileData: { mimeType, fileUri: url } } : { inlineData: { mimeType, data } }
}

/** A signature belongs on the call that followed the reasoning. */
function writeAssistant({ parts }: AssistantTurn, model: string): JsonObject[] {
  const written = parts.flatMap((part, at): JsonObject[] => {
    if (part.type !== "call") return part.type === "text" ? [{ text: part.text }] : []
    const before = parts[at - 1]
    const thoughtSignature = before?.type === "thought" ? before.signature : undefined
    return [{ functionCall: { name: part.name, args: part.input }, thoughtSignature }]
  })
  return written.length > 0 ? [{ role: "model", parts: withFirstCallSigned(written, model) }] : []
}

/** Results are tied to calls by their order, and need a content that holds nothing else. */
function writeUser({ results, blocks }: UserTurn, losses: Losses): JsonObject[] {
  const responses = results.map(({ call, blocks: output, isError }) => ({
    functionResponse: { name: call.name, response: { [isError ? "error" : "output"]: textIn(output) } },
  }))
  const rest = [...results.flatMap((result) => mediaIn(result.blocks)), ...blocks].map((block) =>
    writeBlock(block, losses),
  )
  return [responses, rest].flatMap((parts) => (parts.length > 0 ? [{ role: "user", parts }] : []))
}

export function write({ system, turns, tools, settings }: Portable, model: string, losses: Losses): JsonObject {
  const { toolChoice, allowedTools, outputSchema, stop } = settings
  const isJsonMode = outputSchema !== undefined && takesJsonMode(model, tools)
  const instructed = outputSchema && !isJsonMode ? [insteadOfJsonMode(outputSchema, losses)] : []
  if (settings.oneCallAtATime) losses.add("the limit of one tool call at a time")
  if (stop && stop.length > MOST_STOP_SEQUENCES) losses.add("the stop sequences after the fifth")
  const prompt = [...system, ...instructed].map((text) => ({ text }))
  // `parameters` takes only a small part of JSON Schema.
  const functionDeclarations = tools.map(({ name, description, schema }) => ({
    name,
    description,
    parametersJsonSchema: schema,
  }))
  return {
    systemInstruction: prompt.length > 0 ? { parts: prompt } : undefined,
    contents: turns.flatMap((turn) => (turn.role === "user" ? writeUser(turn, losses) : writeAssistant(turn, model))),
    tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
    toolConfig: toolChoice && {
      functionCallingConfig: { mode: MODES[toolChoice], allowedFunctionNames: allowedTools },
    },
    generationConfig: {
      maxOutputTokens: withinLimit(settings.maxTokens, outputLimit(model), losses),
      temperature: settings.temperature,
      topP: settings.topP,
      stopSequences: stop?.slice(0, MOST_STOP_SEQUENCES),
      thinkingConfig: thinkingFor(settings.effort, model, losses),
      responseMimeType: isJsonMode ? "application/json" : undefined,
      responseJsonSchema: isJsonMode && !isAnyJson(outputSchema) ? outputSchema : undefined,
    },
  }
}
