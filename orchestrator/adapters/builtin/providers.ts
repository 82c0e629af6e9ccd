// Where the providers are, and the variables through which their SDKs can be sent elsewhere.
import type { Environment, LaunchContext } from "../../../spec/plugin.ts"

export const OPENAI = "https://api.openai.com/v1"
export const ANTHROPIC = "https://api.anthropic.com"
export const GEMINI = "https://generativelanguage.googleapis.com"

export const hasModelKey = (env: Environment): boolean =>
  ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY"].some(
    (name) => env[name],
  )

export function sdkBaseUrls({ env, redirect }: LaunchContext): Environment {
  const openai = redirect("openai", env.OPENAI_BASE_URL || env.OPENAI_API_BASE || OPENAI)
  const anthropic = redirect("anthropic", env.ANTHROPIC_BASE_URL || ANTHROPIC)
  return {
    OPENAI_BASE_URL: openai,
    OPENAI_API_BASE: openai,
    ANTHROPIC_BASE_URL: anthropic,
    GOOGLE_GEMINI_BASE_URL: redirect("gemini", env.GOOGLE_GEMINI_BASE_URL || GEMINI),
  }
}
