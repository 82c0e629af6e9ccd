import { expect, test } from "vitest"
import { bypassList } from "./tls.ts"

test("NO_PROXY keeps the user's entries, but for those that would hide a decrypted host", () => {
  const env = { NO_PROXY: ".corp.test, openai.com,llm.b.test,*" }
  expect(bypassList(env, ["api.openai.com", "*.b.test", "localhost:8443"])).toBe(".corp.test,127.0.0.1,::1")
})
