import { expect, test } from "vitest"
import { chooseHosts, isDecrypted, MODEL_HOSTS } from "./tls.ts"

test("a list replaces or adds, whatever its letter case and spacing", () => {
  expect(chooseHosts(" A.test, *.b.test,")).toEqual(["a.test", "*.b.test"])
  expect(chooseHosts("+C.test")).toEqual([...MODEL_HOSTS, "c.test"])
})

test.each(["*", "+*", "*.*", "**", "*.com", "*:443", "a.test,+b.test", "", "https://a.test", "a.*.test"])(
  "%j is refused",
  (text) => {
    expect(() => chooseHosts(text)).toThrow("--tls-hosts")
  },
)

test.each([
  ["API.openai.com.", 443, true],
  ["auth.openai.com", 443, false],
  ["api.openai.com.evil.test", 443, false],
  ["eu.team.openai.azure.com", 443, true],
  ["notopenai.azure.com", 443, false],
  ["localhost", 8443, true],
  ["localhost", 443, false],
])("%s:%d is decrypted: %s", (host, port, expected) => {
  expect(isDecrypted(chooseHosts("+localhost:8443"), host, port)).toBe(expected)
})
