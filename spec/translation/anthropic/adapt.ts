// An agent shapes its request for the model that it asked for. This reshapes it for another Claude.
import { unlessEmpty } from "../../collections.ts"
import { blocksOf } from "../../dialects/anthropic/blocks.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject, omit } from "../../json.ts"
import { wordsIn } from "../attachments.ts"
import type { Adaptation, Headers } from "../codec.ts"
import { type ClaudeTraits, claudeTraits, lose, withinLimit } from "../models.ts"
import { afterPrefill, asUserText, type Losses } from "../portable.ts"
import { FOREIGN_REASONING } from "../signatures.ts"
import { effortOf } from "./settings.ts"
import { isThinking, withThinking } from "./thinking.ts"

function withOwnThinking(block: JsonObject, { signer, losses }: Adaptation): JsonObject[] {
  if (!isThinking(block)) return [block]
  const field = block.type === "thinking" ? "signature" : "data"
  const signature = signer.open(block[field])?.signature
  if (signature) return [{ ...block, [field]: signature }]
  losses.add(FOREIGN_REASONING)
  return []
}

function asUserMessage(message: JsonObject, losses: Losses): JsonObject {
  const content = blocksOf(message.content).map((block) => ({
    type: "text",
    text: asUserText({ text: asString(block.text) ?? wordsIn(block) ?? "", isSystem: true }, losses),
    cache_control: block.cache_control,
  }))
  return { role: "user", content }
}

function adaptMessages(sent: readonly JsonObject[], traits: ClaudeTraits, adaptation: Adaptation): JsonObject[] {
  const { losses } = adaptation
  const messages = sent
    .map((message) => {
      if (message.role === "system" && !traits.hasSystemMessages) return asUserMessage(message, losses)
      if (message.role !== "assistant") return message
      return { ...message, content: blocksOf(message.content).flatMap((block) => withOwnThinking(block, adaptation)) }
    })
    .filter((message) => message.role === "system" || blocksOf(message.content).length > 0)
  if (traits.hasPrefill || messages.at(-1)?.role !== "assistant") return messages
  return [...messages, { role: "user", content: afterPrefill(losses) }]
}

/** Without system messages, a tool that one of them added has to be declared from the start. */
function withAddedTools(tools: readonly unknown[], messages: readonly JsonObject[]): unknown[] {
  const added = messages
    .flatMap((message) => (message.role === "system" ? blocksOf(message.content) : []))
    .flatMap((block) => (block.type === "tool_addition" ? [asObject(block.tool)] : []))
  const defined = added.map((tool) => tool.definition).filter(isObject)
  const byName = new Map([...tools.map(asObject), ...defined].map((tool) => [tool.name ?? tool, tool]))
  const names = new Set([...added, ...defined].map((tool) => tool.name))
  return [...byName.values()].map((tool) => (names.has(tool.name) ? omit(tool, ["defer_loading"]) : tool))
}

function adaptConfig({ effort, ...config }: JsonObject, traits: ClaudeTraits, losses: Losses): JsonObject | undefined {
  if (effort === undefined) return Object.keys(config).length > 0 ? config : undefined
  if (traits.efforts.length > 0) return { ...config, effort: traits.efforts.includes(String(effort)) ? effort : "high" }
  return lose(losses, "the parameter output_config.effort") ?? adaptConfig(config, traits, losses)
}

/** Clearing old thinking is refused when thinking is off. */
function withoutThinkingEdits(management: unknown): JsonObject | undefined {
  const edits = asArray(asObject(management).edits).filter(
    (edit) => !/^clear_thinking/.test(String(asObject(edit).type)),
  )
  return edits.length > 0 ? { ...asObject(management), edits } : undefined
}

export function adapt(sent: JsonObject, adaptation: Adaptation): JsonObject {
  const { model, losses } = adaptation
  const traits = claudeTraits(model)
  const messages = asArray(sent.messages).map(asObject)
  const config = asObject(sent.output_config)
  const reshaped = {
    ...sent,
    // On Vertex AI the path names the model, and the body must not.
    model: "model" in sent ? model : undefined,
    max_tokens: withinLimit(asNumber(sent.max_tokens), traits.maxTokens, losses),
    messages: adaptMessages(messages, traits, adaptation),
    tools: traits.hasSystemMessages ? sent.tools : unlessEmpty(withAddedTools(asArray(sent.tools), messages)),
    output_config: adaptConfig(config, traits, losses),
  }
  const effort = isObject(sent.thinking) ? effortOf(sent.thinking, config.effort) : undefined
  const body = withThinking(reshaped, effort, model, losses)
  return body.thinking ? body : { ...body, context_management: withoutThinkingEdits(sent.context_management) }
}

/** A beta that the model lacks is an error. The others stay, the one that a subscription login needs among them. */
export function adaptHeaders(headers: Headers, model: string): Record<string, string | undefined> {
  const traits = claudeTraits(model)
  const lacks = (beta: string): boolean =>
    (!traits.hasSystemMessages && /^(per-turn-control|mid-conversation)/.test(beta)) ||
    (traits.efforts.length === 0 && /^(effort|context-1m|adaptive-thinking)/.test(beta))
  const betas = String(headers["anthropic-beta"] ?? "").split(/\s*,\s*/)
  return { "anthropic-beta": betas.filter((beta) => !lacks(beta)).join(",") || undefined }
}
