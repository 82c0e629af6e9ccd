import { unlessEmpty } from "../../collections.ts"
import type { JsonObject } from "../../json.ts"
import { claudeTraits, withinLimit } from "../models.ts"
import {
  type AssistantTurn,
  asUserText,
  type Block,
  isPdf,
  type Losses,
  type Portable,
  type Settings,
  type Turn,
} from "../portable.ts"
import { mapSchemas } from "../schemas.ts"
import { insteadOfJsonMode, isAnyJson } from "../settings.ts"
import { isThinking, withThinking } from "./thinking.ts"

const DEFAULT_MAX_TOKENS = 32_000
const UNSUPPORTED_KEYWORD = /^(min|max|exclusive|multipleOf|oneOf|not$|\$ref)/

function writeBlock(block: Block, losses: Losses): JsonObject {
  if (block.type === "text") return { type: "text", text: asUserText(block, losses) }
  const { mediaType, data, url } = block
  const source = url ? { type: "url", url } : { type: "base64", media_type: mediaType, data }
  return { type: isPdf(block) ? "document" : "image", source }
}

function writePart(part: AssistantTurn["parts"][number], losses: Losses): JsonObject[] {
  if (part.type === "text") return [{ type: "text", text: part.text }]
  if (part.type === "call") return [{ type: "tool_use", id: part.id, name: part.name, input: part.input }]
  if (part.encrypted) return [{ type: "redacted_thinking", data: part.encrypted }]
  if (part.isWhole && part.signature) return [{ type: "thinking", thinking: part.text, signature: part.signature }]
  losses.add("reasoning that the agent did not send back whole")
  return []
}

function contentOf(turn: Turn, losses: Losses): JsonObject[] {
  if (turn.role === "assistant") {
    const blocks = turn.parts.flatMap((part) => writePart(part, losses))
    // A turn must begin with its thinking, which an agent that asked for none was given later.
    const first = blocks.findIndex(isThinking)
    return first > 0 ? [...blocks.splice(first, 1), ...blocks] : blocks
  }
  const results = turn.results.map(({ call, blocks, isError }) => ({
    type: "tool_result",
    tool_use_id: call.id,
    content: unlessEmpty(blocks.map((block) => writeBlock(block, losses))) ?? "(no output)",
    is_error: isError || undefined,
  }))
  return [...results, ...turn.blocks.map((block) => writeBlock(block, losses))]
}

/** The other providers cache a prompt unasked. Without a marker, each turn here would cost ten times as much. */
const cachedUpToEnd = (blocks: readonly JsonObject[]): JsonObject[] =>
  blocks.map((block, at) => (at === blocks.length - 1 ? { ...block, cache_control: { type: "ephemeral" } } : block))

function writeChoice({ toolChoice, allowedTools: [name] = [], oneCallAtATime }: Settings): JsonObject | undefined {
  if (toolChoice === "none") return { type: "none" }
  if (!toolChoice && !oneCallAtATime) return undefined
  const type = name ? "tool" : toolChoice === "required" ? "any" : "auto"
  return { type, name, disable_parallel_tool_use: oneCallAtATime || undefined }
}

export function write({ system, turns, tools, settings, stream }: Portable, model: string, losses: Losses): JsonObject {
  const traits = claudeTraits(model)
  const { effort, outputSchema } = settings
  // Its own JSON mode takes only a narrow kind of schema, in which no object may have further properties.
  const isNative = traits.hasOutputSchema && outputSchema !== undefined && fitsOutputFormat(outputSchema)
  const instructed = outputSchema && !isNative ? [insteadOfJsonMode(outputSchema, losses)] : []
  const config = {
    effort: effort && traits.efforts.includes(effort) ? effort : undefined,
    format: isNative ? { type: "json_schema", schema: outputSchema } : undefined,
  }
  const messages = turns.map((turn, at) => {
    const content = contentOf(turn, losses)
    return { role: turn.role, content: at === turns.length - 1 ? cachedUpToEnd(content) : content }
  })
  const body = {
    model,
    max_tokens:
      withinLimit(settings.maxTokens, traits.maxTokens, losses) ?? Math.min(DEFAULT_MAX_TOKENS, traits.maxTokens),
    system: unlessEmpty(cachedUpToEnd([...system, ...instructed].map((text) => ({ type: "text", text })))),
    messages: messages.filter(({ content }) => content.length > 0),
    tools: unlessEmpty(tools.map(({ name, description, schema }) => ({ name, description, input_schema: schema }))),
    tool_choice: writeChoice(settings),
    temperature: settings.temperature,
    top_p: settings.topP,
    stop_sequences: unlessEmpty(settings.stop?.filter((sequence) => sequence.trim() !== "")),
    output_config: config.effort || config.format ? config : undefined,
    stream,
  }
  return withThinking(body, effort, model, losses)
}

function fitsOutputFormat(schema: JsonObject): boolean {
  let fits = !isAnyJson(schema)
  mapSchemas(schema, (inner) => {
    const isOpen = [inner.type].flat().includes("object") && inner.additionalProperties !== false
    fits &&= !isOpen && !Object.keys(inner).some((key) => UNSUPPORTED_KEYWORD.test(key))
    return inner
  })
  return fits
}
