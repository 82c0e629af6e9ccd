// The services that orca knows by name. None is a default: one is used only when its key is set or it is asked for.
import { misuse } from "../../spec/errors.ts"
import type { WireDialect } from "../../spec/fork.ts"

export interface Provider {
  /** Also the namespace of its models, as in `anthropic/claude-haiku-4-5`. */
  readonly id: string
  readonly title: string
  /** Up to and including the API's version. */
  readonly url: string
  readonly dialect: WireDialect
  /** The variables that may hold its key. A local server has none. */
  readonly keyEnv: readonly string[]
  /** The variables that point its SDK elsewhere. Its key then belongs to that other place. */
  readonly urlEnv?: readonly string[]
  /** Other namespaces under which gateways list its models. */
  readonly aliases?: readonly string[]
  /** The ids of the models that it makes. */
  readonly makes?: RegExp
}

const chat = (id: string, title: string, url: string, ...keyEnv: string[]): Provider => ({
  id,
  title,
  url,
  dialect: "chat",
  keyEnv,
})

const GLM = { ...chat("glm", "GLM", "https://api.z.ai/api/paas/v4", "ZAI_API_KEY"), aliases: ["z-ai", "zai"] }
const KIMI = {
  ...chat("kimi", "Kimi", "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"),
  aliases: ["moonshotai", "moonshot"],
}

/** They serve every maker's models, under namespaced ids. */
export const ROUTERS: readonly Provider[] = [
  chat("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
  chat("orcarouter", "OrcaRouter", "https://api.orcarouter.ai/v1", "ORCAROUTER_API_KEY"),
]

export const LOCAL_SERVERS: readonly Provider[] = [
  chat("ollama", "Ollama", "http://127.0.0.1:11434/v1"),
  chat("lmstudio", "LM Studio", "http://127.0.0.1:1234/v1"),
  chat("osaurus", "Osaurus", "http://127.0.0.1:1337/v1"),
]

/** What `orca setup` offers, by the alphabet. */
export const PRESETS: readonly Provider[] = [...ROUTERS, ...LOCAL_SERVERS, GLM, KIMI].sort((a, b) =>
  a.id < b.id ? -1 : 1,
)

export const MAKERS: readonly Provider[] = [
  {
    id: "anthropic",
    title: "Anthropic",
    url: "https://api.anthropic.com/v1",
    dialect: "anthropic",
    keyEnv: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    urlEnv: ["ANTHROPIC_BASE_URL"],
    makes: /^claude-/i,
  },
  {
    id: "openai",
    title: "OpenAI",
    url: "https://api.openai.com/v1",
    dialect: "responses",
    keyEnv: ["OPENAI_API_KEY"],
    urlEnv: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    makes: /^(gpt-(?!oss)|chatgpt-|codex-|o\d)/i,
  },
  {
    id: "gemini",
    title: "Google",
    url: "https://generativelanguage.googleapis.com/v1beta",
    dialect: "gemini",
    keyEnv: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    urlEnv: ["GOOGLE_GEMINI_BASE_URL"],
    aliases: ["google"],
    makes: /^gemini-/i,
  },
  { ...chat("deepseek", "DeepSeek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"), makes: /^deepseek-[^:]*$/i },
  { ...chat("xai", "xAI", "https://api.x.ai/v1", "XAI_API_KEY"), aliases: ["x-ai"], makes: /^grok-/i },
  {
    ...chat("mistral", "Mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    aliases: ["mistralai"],
    makes: /^(mistral|codestral|devstral|magistral)-[^:]*$/i,
  },
  { ...GLM, makes: /^glm-[^:]*$/i },
  { ...KIMI, makes: /^(kimi|moonshot)-[^:]*$/i },
]

/** A ChatGPT login reaches OpenAI's models at a host of its own. */
const SUBSCRIPTION_HOSTS: Readonly<Record<string, string>> = { "chatgpt.com": "api.openai.com" }

/** The maker whose own API this is. Undefined for a gateway or a local server. */
export function makerAt(url: string): Provider | undefined {
  const host = URL.parse(url)?.host ?? ""
  return MAKERS.find((maker) => new URL(maker.url).host === (SUBSCRIPTION_HOSTS[host] ?? host))
}

/** People give base URLs with the API's version and without, and some paste a whole endpoint. */
export function withVersion(text: string, dialect: WireDialect): string {
  const url = URL.parse(text.trim())
  if (!url || !/^https?:$/.test(url.protocol)) throw misuse("A base URL must begin with http:// or https://.")
  const path = url.pathname.replace(/\/+$/, "").replace(/\/(chat\/completions|responses|messages|models)$/, "")
  // Anthropic's and Google's clients add the version to any path, and OpenAI's to none.
  const lacksVersion = dialect === "anthropic" || dialect === "gemini" ? !/\/v\d\w*$/.test(path) : path === ""
  url.pathname = lacksVersion ? `${path}/${dialect === "gemini" ? "v1beta" : "v1"}` : path
  return url.href
}
