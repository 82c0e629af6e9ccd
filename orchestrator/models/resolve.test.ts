import { expect, test } from "vitest"
import { resolveModel } from "./resolve.ts"

const CLAUDE = {
  model: "claude-opus-5",
  dialect: "anthropic",
  provider: "anthropic",
  url: "https://api.anthropic.com/",
}
const CODEX = {
  model: "gpt-5.5",
  dialect: "responses",
  provider: "openai",
  url: "https://chatgpt.com/backend-api/codex",
}
const KEYS = { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o", GEMINI_API_KEY: "g", OPENROUTER_API_KEY: "r" }
const GATEWAY = { url: "https://gateway.test/v1", key: "w", serves: ["openai/gpt-5.5"] }

const resolve = (id, around = {}) => resolveModel(id, { agent: CLAUDE, upstreams: {}, env: {}, ...around })
const server = (model, dialect, url, key) => ({ kind: "server", model, dialect, url, key })

test.each([
  ["claude-opus-5", { env: KEYS, gateway: GATEWAY }, { kind: "agent", model: "claude-opus-5" }],
  ["anthropic/claude-haiku-4.5", { env: KEYS }, { kind: "agent", model: "claude-haiku-4-5" }],
  ["gpt-5.4", { agent: CODEX, env: KEYS }, { kind: "agent", model: "gpt-5.4" }],
  ["gpt-5.5", { env: KEYS }, server("gpt-5.5", "responses", "https://api.openai.com/v1", "o")],
  ["chat:openai/gpt-5.5", { env: KEYS }, server("gpt-5.5", "chat", "https://api.openai.com/v1", "o")],
  [
    "google/gemini-3-pro",
    { env: KEYS },
    server("gemini-3-pro", "gemini", "https://generativelanguage.googleapis.com/v1beta", "g"),
  ],
  [
    "claude-haiku-4-5",
    { agent: CODEX, env: { ...KEYS, ANTHROPIC_BASE_URL: "https://relay.test/a" } },
    server("claude-haiku-4-5", "anthropic", "https://relay.test/a/v1", "a"),
  ],
  ["openai/gpt-5.5", { env: KEYS, gateway: GATEWAY }, server("openai/gpt-5.5", "chat", GATEWAY.url, "w")],
  ["qwen3", { env: KEYS, gateway: GATEWAY }, server("qwen3", "chat", GATEWAY.url, "w")],
  ["qwen/qwen3", { env: KEYS }, server("qwen/qwen3", "chat", "https://openrouter.ai/api/v1", "r")],
  ["openrouter/openai/gpt-5.5", { env: KEYS }, server("openai/gpt-5.5", "chat", "https://openrouter.ai/api/v1", "r")],
  [
    "qwen3",
    { env: KEYS, upstreams: { openai: "http://box.test" } },
    server("qwen3", "chat", "http://box.test/v1", "o"),
  ],
])("%s goes to the server that has it, with that server's key", (id, around, target) => {
  expect(resolve(id, around)).toMatchObject(target)
})

test("a local server gets no key", () => {
  expect(resolve("ollama/gpt-oss:20b", { env: KEYS, gateway: GATEWAY })).toEqual(
    server("gpt-oss:20b", "chat", "http://127.0.0.1:11434/v1"),
  )
})

test("an agent on a gateway keeps namespaced ids whole", () => {
  const agent = { model: "x/y", dialect: "chat", provider: "openai", url: "https://openrouter.ai/api/v1" }
  for (const model of ["openai/gpt-5.5", "anthropic/claude-haiku-4.5"])
    expect(resolve(model, { agent, env: { OPENAI_API_KEY: "r" } })).toEqual({ kind: "agent", model })
})

test("a gateway's key that is kept in a maker's variable does not go to the maker", () => {
  const gateway = { url: GATEWAY.url, keyEnv: "OPENAI_API_KEY" }
  expect(resolve("gpt-5.4", { env: KEYS, gateway })).toMatchObject({ url: GATEWAY.url, key: "o" })
  const agent = { ...CODEX, url: "https://relay.test/v1" }
  expect(() => resolve("chat:gpt-5.4", { agent, env: KEYS })).toThrow("nowhere to call")
})

test("a model with no server says what is missing", () => {
  expect(() => resolve("gpt-5.5")).toThrow("Set OPENAI_API_KEY")
  expect(() => resolve("x", { gateway: { url: GATEWAY.url, keyEnv: "TEAM_KEY" } })).toThrow(
    "TEAM_KEY, which is not set",
  )
})
