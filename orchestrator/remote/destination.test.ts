import { expect, test } from "vitest"
import { chooseDestination } from "./destination.ts"
import { remoteFrom } from "./setup.ts"

const [A, B] = ["https://a.example", "https://b.example"]
const env = (url, key) => ({ ORCA_GATEWAY_URL: url, ORCA_GATEWAY_KEY: key })

test.each([
  [undefined, env(A, "env"), { url: B, key: "stored" }, { url: A, key: "env" }],
  [undefined, env(A), { url: `${A}/orca`, key: "stored" }, { url: A, key: "stored" }],
  [undefined, { MINE: "named\r" }, { url: A, keyEnv: "MINE" }, { url: A, key: "named" }],
  [B, env(A, "env"), { url: B, key: "stored" }, { url: B, key: "stored" }],
  [B, env(undefined, "env"), { url: B, key: "stored" }, { url: B, key: "stored" }],
  [B, env(undefined, "env"), { url: A, key: "stored" }, { url: B, key: "env" }],
  [B, {}, { key: "stored" }, { url: B, key: "stored" }],
  ["HTTPS://A.example:443/orca/", env(A, "env"), {}, { url: `${A}/orca`, key: "env" }],
  ["http://[::1]:7420", env(undefined, "env"), {}, { url: "http://[::1]:7420", key: "env" }],
])("--gateway %s with %j and %j goes to %j", (flag, variables, stored, destination) => {
  expect(chooseDestination(flag, variables, stored)).toEqual(destination)
})

test.each([
  [undefined, env(undefined, "env"), { key: "stored" }, "no gateway"],
  [undefined, env(undefined, "env"), { url: A }, "no key"],
  [undefined, env(A), { key: "stored" }, "no key"],
  [undefined, env(A), { url: B, key: "stored" }, "no key"],
  [`${A}:8443`, env(A, "env"), {}, "no key"],
  [B, env("not a URL", "env"), {}, "no key"],
  ["http://127.0.0.1.example", env(undefined, "env"), {}, "plain HTTP"],
  ["https://me:secret@a.example", env(A, "env"), {}, "no login"],
  ["", env(A, "env"), {}, "must be a URL"],
  [A, env(A, "two\nlines"), {}, "no key has"],
])("--gateway %s with %j and %j is refused: %s", (flag, variables, stored, words) => {
  expect(() => chooseDestination(flag, variables, stored)).toThrow(words)
})

test("at set-up, a stored key does not follow the URL to another origin", () => {
  const stored = { url: A, key: "stored" }
  expect(remoteFrom({ remote: B }, stored)).toEqual({ url: B })
  expect(remoteFrom({ remote: `${A}/orca` }, stored)).toEqual({ url: `${A}/orca`, key: "stored" })
  expect(remoteFrom({ remoteKeyEnv: "MINE" }, stored)).toEqual({ url: A, keyEnv: "MINE" })
})
