// Where the providers are, and the variables through which their SDKs can be sent elsewhere.
import { type Environment, type LaunchContext, withDotenv } from "../../../spec/plugin.ts"

export const OPENAI = "https://api.openai.com/v1"
export const ANTHROPIC = "https://api.anthropic.com"
export const GEMINI = "https://generativelanguage.googleapis.com"

const KEYS = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY"]

export const hasModelKey = (env: Environment): boolean => KEYS.some((name) => env[name])

export function sdkBaseUrls(context: LaunchContext): Environment {
  const { redirect } = context
  const env = withDotenv(context)
  const openai = redirect("openai", env.OPENAI_BASE_URL || env.OPENAI_API_BASE || OPENAI)
  const anthropic = redirect("anthropic", env.ANTHROPIC_BASE_URL || env.ANTHROPIC_API_BASE || ANTHROPIC)
  return {
    OPENAI_BASE_URL: openai,
    // Older clients, LiteLLM and LlamaIndex read this one. When both are set, they may differ.
    OPENAI_API_BASE: env.OPENAI_API_BASE ? redirect("openai.api-base", env.OPENAI_API_BASE) : openai,
    ANTHROPIC_BASE_URL: anthropic,
    ANTHROPIC_API_BASE: anthropic,
    GOOGLE_GEMINI_BASE_URL: redirect("gemini", env.GOOGLE_GEMINI_BASE_URL || GEMINI),
  }
}
