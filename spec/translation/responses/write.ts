import { unlessEmpty } from "../../collections.ts"
import type { JsonObject } from "../../json.ts"
import { resultText } from "../chat/write.ts"
import {
  type AssistantTurn,
  type Block,
  isPdf,
  type Losses,
  mediaIn,
  type Portable,
  text,
  type UserTurn,
  urlOf,
} from "../portable.ts"
import { isAnyJson, jsonInstruction } from "../settings.ts"
import { fitted } from "./adapt.ts"

function writeBlock(block: Block): JsonObject {
  if (block.type === "text") return { type: "input_text", text: block.text }
  if (!isPdf(block)) return { type: "input_image", image_url: urlOf(block), detail: "auto" }
  if (block.url) return { type: "input_file", file_url: block.url }
  return { type: "input_file", filename: block.name ?? "document.pdf", file_data: urlOf(block) }
}

function writeAssistant({ parts }: AssistantTurn): JsonObject[] {
  // Reasoning is refused unless something that it led to follows.
  const led = parts.slice(0, parts.findLastIndex((part) => part.type !== "thought") + 1)
  return led.flatMap((part): JsonObject[] => {
    if (part.type === "text")
      return [{ type: "message", role: "assistant", content: [{ type: "output_text", text: part.text }] }]
    if (part.type === "call")
      return [{ type: "function_call", call_id: part.id, name: part.name, arguments: JSON.stringify(part.input) }]
    return part.encrypted ? [{ type: "reasoning", summary: [], encrypted_content: part.encrypted }] : []
  })
}

function writeUser({ results, blocks }: UserTurn): JsonObject[] {
  const outputs = results.map((result) => {
    const media = mediaIn(result.blocks)
    const output = media.length > 0 ? [text(resultText(result)), ...media].map(writeBlock) : resultText(result)
    return { type: "function_call_output", call_id: result.call.id, output }
  })
  const messages: { type: string; role: string; content: JsonObject[] }[] = []
  for (const block of blocks) {
    const role = block.type === "text" && block.isSystem ? "developer" : "user"
    if (messages.at(-1)?.role !== role) messages.push({ type: "message", role, content: [] })
    messages.at(-1)?.content.push(writeBlock(block))
  }
  return [...outputs, ...messages]
}

const writeFormat = (schema: JsonObject): JsonObject =>
  isAnyJson(schema) ? { type: "json_object" } : { type: "json_schema", name: "output", schema, strict: false }

export function write({ system, turns, tools, settings, stream }: Portable, model: string, losses: Losses): JsonObject {
  const { toolChoice, allowedTools: [forced] = [], outputSchema, effort } = settings
  if (settings.stop) losses.add("the stop sequences")
  // JSON mode is refused unless the input speaks of JSON.
  const mention =
    outputSchema && isAnyJson(outputSchema) ? [{ role: "developer", content: jsonInstruction(outputSchema) }] : []
  const body = {
    model,
    instructions: system.join("\n\n") || undefined,
    input: [...mention, ...turns.flatMap((turn) => (turn.role === "user" ? writeUser(turn) : writeAssistant(turn)))],
    // Left unsaid, `strict` would make every optional argument a required one.
    tools: unlessEmpty(
      tools.map(({ name, description, schema }) => ({
        type: "function",
        name,
        description,
        parameters: schema,
        strict: false,
      })),
    ),
    tool_choice: forced ? { type: "function", name: forced } : toolChoice,
    parallel_tool_calls: settings.oneCallAtATime ? false : undefined,
    text: outputSchema && { format: writeFormat(outputSchema) },
    max_output_tokens: settings.maxTokens,
    temperature: settings.temperature,
    top_p: settings.topP,
    reasoning: effort && { effort },
    include: ["reasoning.encrypted_content"],
    store: false,
    stream,
  }
  return fitted(body, model, losses)
}
