// What each family of models accepts, as far as a model's id tells. An unknown model gets the plainest request.
import type { Effort, Losses } from "./portable.ts"

/** A gateway puts a namespace before the id. */
const bare = (model: string): string => model.toLowerCase().replace(/^.*\/|^(\w+\.)?(openai|anthropic)\./, "")

/** As 100 × major + minor, or 0. A date is no minor version. */
function versionIn(pattern: RegExp, model: string): number {
  const [, major = 0, minor = 0] = pattern.exec(bare(model)) ?? []
  return Number(major) * 100 + Number(minor)
}

export interface ClaudeTraits {
  readonly thinking: "adaptive" | "budget" | "none"
  readonly efforts: readonly string[]
  readonly hasSystemMessages: boolean
  readonly hasSampling: boolean
  readonly hasPrefill: boolean
  readonly hasOutputSchema: boolean
  readonly maxTokens: number
}

export function claudeTraits(model: string): ClaudeTraits {
  const version = versionIn(/^claude-(?:[a-z]+-)?(\d)(?:[-.](\d)(?!\d))?/, model)
  const isLarge = /opus|fable|mythos/.test(model)
  const tier = (...steps: [from: number, tokens: number][]): number => steps.find(([from]) => version >= from)?.[1] ?? 0
  return {
    thinking: version >= 406 ? "adaptive" : version === 0 || version >= 307 ? "budget" : "none",
    efforts: version < 406 ? [] : ["low", "medium", "high", "max", ...(version >= 407 ? ["xhigh"] : [])],
    hasSystemMessages: isLarge && version >= 408,
    hasSampling: version < 407,
    hasPrefill: version < 406,
    hasOutputSchema: version >= 405,
    maxTokens: isLarge
      ? tier([406, 128_000], [405, 64_000], [400, 32_000], [0, 4096])
      : tier([307, 64_000], [305, 8192], [300, 4096], [0, 32_000]),
  }
}

export interface GptTraits {
  readonly isOpenAi: boolean
  readonly version: number
  /** It takes an effort, and refuses sampling settings and stop sequences. */
  readonly reasons: boolean
  /** Unknown for the models of other makers. */
  readonly maxTokens?: number
}

export function gptTraits(model: string): GptTraits {
  const version = versionIn(/^gpt-(\d)(?:\.(\d+))?/, model)
  const isOSeries = /^(o\d|codex-)/.test(bare(model))
  const reasons = isOSeries || (version >= 500 && !model.includes("-chat"))
  const plainLimit = version === 401 ? 32_768 : /^gpt-(4o|4\.5|5)/.test(bare(model)) ? 16_384 : 4096
  const isOpenAi = isOSeries || version > 0
  const maxTokens = isOSeries ? 100_000 : reasons ? 128_000 : plainLimit
  return { isOpenAi, version, reasons, maxTokens: isOpenAi ? maxTokens : undefined }
}

/** Before GPT-5.1, reasoning could not be switched off. */
export function gptEffort(effort: string | undefined, model: string, losses: Losses): string | undefined {
  const { reasons, version } = gptTraits(model)
  if (effort === undefined) return undefined
  if (!reasons) return effort === "none" ? undefined : lose(losses, "the reasoning effort")
  if (effort === "minimal" || (effort === "none" && version < 501)) return "low"
  return effort === "max" || (effort === "xhigh" && version < 502) ? "high" : effort
}

export const geminiVersion = (model: string): number =>
  /^gemini-.*-latest$/.test(bare(model)) ? 300 : versionIn(/^gemini-(\d)(?:\.(\d))?/, model)

export const isMistral = (model: string): boolean => /^(open-)?\w+[sx]tral/.test(bare(model))

/** These refuse a tool call that comes back without the reasoning before it. */
export const needsReasoningBack = (model: string): boolean => /^(deepseek|kimi)/.test(bare(model))

export const THINKING_BUDGETS: Readonly<Record<Effort, number>> = { none: 0, low: 2048, medium: 8192, high: 24_576 }

export const effortOfBudget = (tokens: number): Effort =>
  tokens === 0 ? "none" : tokens < 0 ? "medium" : tokens <= 4096 ? "low" : tokens <= 16_384 ? "medium" : "high"

export function effortNamed(name: unknown): Effort | undefined {
  if (typeof name !== "string") return undefined
  const level = name.toLowerCase()
  if (level === "none" || level === "low" || level === "high") return level
  return level === "minimal" ? "low" : level === "xhigh" || level === "max" ? "high" : "medium"
}

export function lose(losses: Losses, what: string): undefined {
  losses.add(what)
  return undefined
}

/** Every host takes a limit this low. */
const SAFE_MAX_TOKENS = 8192

/** Where the model's own limit is unknown, a high one is left to the provider's default. */
export function withinLimit(asked: number | undefined, limit: number | undefined, losses: Losses): number | undefined {
  if (asked === undefined || asked <= (limit ?? SAFE_MAX_TOKENS)) return asked
  losses.add(`the limit of ${asked} output tokens${limit ? `, lowered to ${limit}` : ""}`)
  return limit
}
