import { unlessEmpty } from "../../collections.ts"
import { sha256 } from "../../integrity.ts"
import { asArray, asNumber, asString, type JsonObject } from "../../json.ts"
import { geminiVersion, gptEffort, gptTraits, isMistral, lose, needsReasoningBack, withinLimit } from "../models.ts"
import {
  type AssistantTurn,
  asUserText,
  type Block,
  type Call,
  isPdf,
  type Losses,
  mediaIn,
  type Portable,
  type Result,
  text,
  textIn,
  type UserTurn,
  untranslatable,
  urlOf,
} from "../portable.ts"
import { ifTaken, isAnyJson, jsonInstruction } from "../settings.ts"
import { UNSIGNED } from "../signatures.ts"

const MOST_TOOLS = 128
const MOST_STOP_SEQUENCES = 4

/** Mistral takes exactly nine letters and digits. */
const idOf = ({ id }: Call, model: string): string => (isMistral(model) ? sha256(id).slice(0, 9) : id)

/** Neither of OpenAI's APIs has a mark for a failed call. */
export const resultText = ({ blocks, isError }: Result): string =>
  `${isError ? "Error: " : ""}${textIn(blocks) || (blocks.length > 0 ? "See the attachment." : "(no output)")}`

function writeBlock(block: Block, losses: Losses): JsonObject {
  if (block.type === "text") return { type: "text", text: asUserText(block, losses) }
  if (!isPdf(block)) return { type: "image_url", image_url: { url: urlOf(block) } }
  return { type: "file", file: { filename: block.name ?? "document.pdf", file_data: urlOf(block) } }
}

function writeAssistant({ parts }: AssistantTurn, model: string): JsonObject[] {
  const calls = parts.filter((part) => part.type === "call")
  const content = textIn(parts.filter((part) => part.type === "text"))
  const thoughts = parts.flatMap((part) => (part.type === "thought" ? [part.text] : [])).join("")
  if (calls.length === 0) return content === "" ? [] : [{ role: "assistant", content }]
  const tool_calls = calls.map((call, at) => ({
    id: idOf(call, model),
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.input) },
    // Google's copy of this API wants the same signatures as its own.
    extra_content:
      at === 0 && !model.includes("/") && geminiVersion(model) >= 300
        ? { google: { thought_signature: UNSIGNED } }
        : undefined,
  }))
  const reasoning_content = needsReasoningBack(model) ? thoughts || " " : undefined
  return [{ role: "assistant", content: content || null, reasoning_content, tool_calls }]
}

/** A tool's message holds only text, so its images follow in a user's. */
function writeUser({ results, blocks }: UserTurn, model: string, losses: Losses): JsonObject[] {
  const messages = results.map((result) => ({
    role: "tool",
    tool_call_id: idOf(result.call, model),
    content: resultText(result),
  }))
  const attached = results.flatMap(({ call, blocks: output }) =>
    mediaIn(output).flatMap((media) => [text(`From the result of ${call.name}:`), media]),
  )
  const parts = [...attached, ...blocks].map((block) => writeBlock(block, losses))
  if (parts.length === 0) return messages
  // Small servers take only a string.
  const content = parts.every((part) => part.type === "text") ? parts.map((part) => part.text).join("\n\n") : parts
  // Mistral refuses a user's message straight after a tool's.
  const bridge = isMistral(model) && messages.length > 0 ? [{ role: "assistant", content: "Noted." }] : []
  return [...messages, ...bridge, { role: "user", content }]
}

/** Gives the parameters the names and values that this model takes. */
export function fitted(body: JsonObject, model: string, losses: Losses): JsonObject {
  const { isOpenAi, reasons, version, maxTokens } = gptTraits(model)
  const limit = withinLimit(asNumber(body.max_completion_tokens ?? body.max_tokens), maxTokens, losses)
  const effort = gptEffort(asString(body.reasoning_effort), model, losses)
  // From GPT-5.4 on, reasoning with tools needs the Responses API.
  const clashes = version >= 504 && asArray(body.tools).length > 0 && effort !== undefined && effort !== "none"
  const sampling = ["temperature", "top_p", "stop", "frequency_penalty", "presence_penalty"]
  return {
    ...body,
    model,
    max_tokens: isOpenAi ? undefined : limit,
    max_completion_tokens: isOpenAi ? limit : undefined,
    reasoning_effort: clashes ? lose(losses, "the reasoning effort") : effort,
    ...Object.fromEntries(sampling.map((name) => [name, ifTaken(!reasons, name, body[name], losses)])),
  }
}

function writeFormat(schema: JsonObject): JsonObject {
  return isAnyJson(schema) ? { type: "json_object" } : { type: "json_schema", json_schema: { name: "output", schema } }
}

export function write({ system, turns, tools, settings, stream }: Portable, model: string, losses: Losses): JsonObject {
  const { toolChoice, allowedTools: [forced] = [], outputSchema, stop } = settings
  if (tools.length > MOST_TOOLS && gptTraits(model).isOpenAi)
    throw untranslatable(`it has ${tools.length} tools, and Chat Completions takes ${MOST_TOOLS}`)
  if (stop && stop.length > MOST_STOP_SEQUENCES) losses.add("the stop sequences after the fourth")
  // JSON mode is refused unless the prompt speaks of JSON.
  const prompt = [...system, ...(outputSchema && isAnyJson(outputSchema) ? [jsonInstruction(outputSchema)] : [])]
  const functions = tools.map(({ name, description, schema }) => ({ name, description, parameters: schema }))
  const body = {
    model,
    messages: [
      ...(prompt.length > 0 ? [{ role: "system", content: prompt.join("\n\n") }] : []),
      ...turns.flatMap((turn) => (turn.role === "user" ? writeUser(turn, model, losses) : writeAssistant(turn, model))),
    ],
    tools: unlessEmpty(functions.map((definition) => ({ type: "function", function: definition }))),
    tool_choice: forced ? { type: "function", function: { name: forced } } : toolChoice,
    parallel_tool_calls: settings.oneCallAtATime ? false : undefined,
    response_format: outputSchema && writeFormat(outputSchema),
    max_tokens: settings.maxTokens,
    temperature: settings.temperature,
    top_p: settings.topP,
    stop: stop?.slice(0, MOST_STOP_SEQUENCES),
    reasoning_effort: settings.effort,
    stream,
    // Mistral always reports usage, and refuses to be asked for it.
    stream_options: stream && !isMistral(model) ? { include_usage: true } : undefined,
  }
  return fitted(body, model, losses)
}
