import { blocksOf } from "../../dialects/anthropic/blocks.ts"
import { asArray, asNumber, asObject, type JsonObject } from "../../json.ts"
import { claudeTraits, lose, THINKING_BUDGETS } from "../models.ts"
import type { Effort, Losses } from "../portable.ts"
import { ifTaken } from "../settings.ts"

const SMALLEST_BUDGET = 1024

export const isThinking = (block: JsonObject): boolean =>
  block.type === "thinking" || block.type === "redacted_thinking"

/** A turn lasts through all its tool calls, and with a budget it must have begun with the model's own thinking. */
function isInUnthoughtTurn(messages: readonly JsonObject[]): boolean {
  const isPrompt = (message: JsonObject, at: number): boolean =>
    message.role === "user" &&
    messages[at - 1]?.role !== "user" &&
    !blocksOf(message.content).some((block) => block.type === "tool_result")
  const first = messages.slice(messages.findLastIndex(isPrompt) + 1).find((message) => message.role === "assistant")
  return first !== undefined && !blocksOf(first.content).slice(0, 1).some(isThinking)
}

function thinkingFor(
  body: JsonObject,
  effort: Effort | undefined,
  model: string,
  losses: Losses,
): JsonObject | undefined {
  const { thinking } = claudeTraits(model)
  const { budget_tokens: asked, display } = asObject(body.thinking)
  if (effort === undefined || effort === "none") return undefined
  if (/^(any|tool)$/.test(String(asObject(body.tool_choice).type)))
    return lose(losses, "thinking, as a tool call is forced")
  if (thinking === "adaptive") return { type: "adaptive", display }
  const budget = Math.min(asNumber(asked) ?? THINKING_BUDGETS[effort], Number(body.max_tokens) - 1)
  if (thinking === "none" || budget < SMALLEST_BUDGET) return lose(losses, "thinking")
  if (isInUnthoughtTurn(asArray(body.messages).map(asObject)))
    return lose(losses, "thinking until the next prompt, as this model cannot begin it in mid-turn")
  return { type: "enabled", budget_tokens: budget, display }
}

/** Sets the kind of thinking that the model has, and takes out the sampling settings that would clash. */
export function withThinking(body: JsonObject, effort: Effort | undefined, model: string, losses: Losses): JsonObject {
  const thinking = thinkingFor(body, effort, model, losses)
  const samples = claudeTraits(model).hasSampling && !thinking
  const temperature = ifTaken(samples, "temperature", asNumber(body.temperature), losses)
  return {
    ...body,
    thinking,
    temperature: temperature === undefined ? undefined : Math.min(temperature, 1),
    top_p: ifTaken(samples && temperature === undefined, "top_p", body.top_p, losses),
    top_k: ifTaken(samples, "top_k", body.top_k, losses),
  }
}
