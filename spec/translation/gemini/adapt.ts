import { camelCased, listOf, partsOf } from "../../dialects/gemini/parts.ts"
import { isFromModel } from "../../dialects/gemini/request.ts"
import { asNumber, isObject, type JsonObject } from "../../json.ts"
import type { Adaptation } from "../codec.ts"
import { geminiVersion, lose, THINKING_BUDGETS, withinLimit } from "../models.ts"
import type { Effort, Losses } from "../portable.ts"
import { FOREIGN_REASONING, UNSIGNED } from "../signatures.ts"
import { effortOf } from "./settings.ts"

const SMALLEST_PRO_BUDGET = 128

export const outputLimit = (model: string): number => (geminiVersion(model) >= 205 ? 65_536 : 8192)

/** Gemini 3 takes a level, and 2.5 a budget. Neither Gemini 3 nor a Pro model can stop thinking. */
export function thinkingFor(effort: Effort | undefined, model: string, losses: Losses): JsonObject | undefined {
  const version = geminiVersion(model)
  if (effort === undefined) return undefined
  if (version < 205) return effort === "none" ? undefined : lose(losses, "thinking")
  const includeThoughts = effort !== "none"
  if (version >= 300) return { includeThoughts, thinkingLevel: effort === "none" || effort === "low" ? "LOW" : "HIGH" }
  const least = model.includes("-pro") ? SMALLEST_PRO_BUDGET : 0
  return { includeThoughts, thinkingBudget: Math.max(THINKING_BUDGETS[effort], least) }
}

/** Gemini 3 refuses a turn whose first call has no signature. */
export function withFirstCallSigned(parts: readonly JsonObject[], model: string): readonly JsonObject[] {
  const at = parts.findIndex((part) => part.functionCall)
  if (at < 0 || parts[at]?.thoughtSignature || geminiVersion(model) < 300) return parts
  return parts.with(at, { ...parts[at], thoughtSignature: UNSIGNED })
}

/** Changes the request itself, whether or not Code Assist's envelope is around it. */
export const inRequest = (body: JsonObject, change: (request: JsonObject) => JsonObject): JsonObject =>
  isObject(body.request) ? { ...body, request: change(camelCased(body.request)) } : change(camelCased(body))

function adaptContent(content: JsonObject, { model, signer, losses }: Adaptation): JsonObject[] {
  if (!isFromModel(content)) return [content]
  const parts = partsOf(content).flatMap((part) => {
    const thoughtSignature = signer.open(part.thoughtSignature)?.signature
    if ((part.thoughtSignature || part.thought) && !thoughtSignature) losses.add(FOREIGN_REASONING)
    return (part.thought || part.text === "") && !thoughtSignature ? [] : [{ ...part, thoughtSignature }]
  })
  return parts.length > 0 ? [{ ...content, parts: withFirstCallSigned(parts, model) }] : []
}

export function adapt(body: JsonObject, adaptation: Adaptation): JsonObject {
  const { model, losses } = adaptation
  const adapted = inRequest(body, (request) => {
    const config = camelCased(request.generationConfig)
    const asked = camelCased(config.thinkingConfig)
    const thinking = thinkingFor(effortOf(asked), model, losses)
    const generationConfig = {
      ...config,
      maxOutputTokens: withinLimit(asNumber(config.maxOutputTokens), outputLimit(model), losses),
      thinkingConfig: thinking && { ...thinking, includeThoughts: asked.includeThoughts },
    }
    const contents = listOf(request.contents).flatMap((content) => adaptContent(content, adaptation))
    return { ...request, contents, generationConfig }
  })
  return "model" in body ? { ...adapted, model } : adapted
}
