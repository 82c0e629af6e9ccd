import { expect, test } from "vitest"
import { admitSideCall } from "./routing.ts"

const OPENAI = "https://api.openai.com/v1"
const GATEWAY = "https://gateway.test/v1"
const admit = (facts, model = { name: "gpt-5-mini", dialect: "chat" }) =>
  admitSideCall(
    { route: "openai", model, isMain: false },
    {
      routes: { openai: OPENAI },
      recordedRoutes: { openai: OPENAI },
      upstreams: {},
      env: { OPENAI_API_KEY: "k" },
      hasLogin: true,
      agentTitle: "Codex",
      ...facts,
    },
  )

test("a side call goes on untouched while the agent can use its upstream", () => {
  expect(admit({})).toEqual({})
})

test("with no login, it keeps its model and takes another way", () => {
  expect(admit({ hasLogin: false, env: {}, gateway: { url: GATEWAY, key: "g" } }).target).toMatchObject({
    model: "gpt-5-mini",
    url: GATEWAY,
    key: "g",
  })
  expect(admit({ hasLogin: false, env: {} }).refusal).toContain("Codex has no key or login")
})

test("the agent does not take a gateway's key to the maker", () => {
  expect(admit({ recordedRoutes: { openai: GATEWAY } }).refusal).toContain("--upstream-openai")
  const gateway = { url: GATEWAY, keyEnv: "OPENAI_API_KEY" }
  expect(admit({ gateway }).target).toMatchObject({ url: GATEWAY })
  expect(admit({ gateway }, null).refusal).toContain("holds the gateway's key")
})
