import type { ModelRequest } from "../../conversation.ts"
import { camelCased } from "../../dialects/gemini/parts.ts"
import { asNumber, asObject, type JsonObject } from "../../json.ts"
import { effortNamed, effortOfBudget } from "../models.ts"
import { type Effort, type Losses, type Settings, untranslatable } from "../portable.ts"
import { loseRest, stringsIn } from "../settings.ts"

const CHOICES = new Map<unknown, Settings["toolChoice"]>([
  ["AUTO", "auto"],
  ["VALIDATED", "auto"],
  ["NONE", "none"],
  ["ANY", "required"],
])

export function effortOf({ thinkingLevel, thinkingBudget, includeThoughts }: JsonObject): Effort | undefined {
  if (typeof thinkingBudget === "number") return effortOfBudget(thinkingBudget)
  return effortNamed(thinkingLevel ?? (includeThoughts && "medium"))
}

export function readSettings({ params }: ModelRequest, losses: Losses): Settings {
  const { generationConfig, toolConfig, ...rest } = params
  const { maxOutputTokens, temperature, topP, stopSequences, thinkingConfig, ...others } = camelCased(generationConfig)
  const { responseMimeType, responseSchema, responseJsonSchema, responseModalities, candidateCount, ...config } = others
  const { mode, allowedFunctionNames } = camelCased(camelCased(toolConfig).functionCallingConfig)
  if (rest.cachedContent) throw untranslatable("a part of its prompt is in a cache that only the provider holds")
  if ((asNumber(candidateCount) ?? 1) > 1) throw untranslatable("it asks for several answers at once")
  if (stringsIn(responseModalities).some((kind) => kind.toUpperCase() !== "TEXT"))
    throw untranslatable("it asks for images or audio")
  loseRest(rest, losses)
  loseRest(config, losses)
  return {
    maxTokens: asNumber(maxOutputTokens),
    temperature: asNumber(temperature),
    topP: asNumber(topP),
    stop: stringsIn(stopSequences),
    effort: effortOf(camelCased(thinkingConfig)),
    toolChoice: CHOICES.get(String(mode).toUpperCase()),
    allowedTools: stringsIn(allowedFunctionNames).length > 0 ? stringsIn(allowedFunctionNames) : undefined,
    outputSchema: responseMimeType === "application/json" ? asObject(responseJsonSchema ?? responseSchema) : undefined,
  }
}
