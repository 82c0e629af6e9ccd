import * as table from "@pydantic/genai-prices"
import { expect, test } from "vitest"
import { dialectNamed } from "../../spec/dialects/index.ts"
import { Prices } from "./prices.ts"

const prices = new Prices(table, { "My-Model": { input: 2, output: 10, cacheRead: 0.5 } })
const HAIKU = { model: "claude-haiku-4-5", origin: "https://api.anthropic.com" }
const usageOf = (dialect, body) => dialectNamed(dialect).readResponse(JSON.stringify(body)).usage

test("cached tokens have their own rates, and reasoning is paid once", () => {
  const usage = { input: 1e6, cacheRead: 1e6, cacheWrite: 2e6, cacheWrite1h: 1e6, output: 1e6, reasoning: 5e5 }
  expect(prices.cost(HAIKU, usage)).toBeCloseTo(1 + 0.1 + 1.25 + 2 + 5)
})

test("the same usage costs the same in Anthropic's form and in OpenAI's", () => {
  const anthropic = usageOf("anthropic", {
    type: "message",
    content: [],
    usage: { input_tokens: 600, cache_read_input_tokens: 400, output_tokens: 50 },
  })
  const chat = usageOf("chat", {
    choices: [],
    usage: { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 400 }, completion_tokens: 50 },
  })
  for (const usage of [anthropic, chat]) expect(prices.cost(HAIKU, usage)).toBeCloseTo(0.00089, 9)
})

test("through a gateway that the table does not know, a namespaced model has its maker's price", () => {
  expect(prices.rates({ model: "anthropic/claude-haiku-4-5", origin: "https://gateway.test" })).toMatchObject({
    input: 1,
    output: 5,
  })
})

test.each([
  { model: "stub-1" },
  { model: "claude-unheard-of" },
  { model: "deepseek-r1:8b", origin: "http://127.0.0.1:11434" },
  { model: "claude-haiku-4-5", origin: "https://api.groq.com" },
])("$model at $origin has no price", (call) => {
  expect(prices.cost(call, { input: 10, output: 10 })).toBeNull()
  expect(prices.rates(call)).toBeNull()
})

test("the user's price counts in any letter case", () => {
  expect(prices.cost({ model: "my-model" }, { input: 1e6, output: 1e6, cacheRead: 1e6, cacheWrite: 1e6 })).toBe(14.5)
})
