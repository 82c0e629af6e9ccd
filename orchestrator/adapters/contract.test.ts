import { homedir } from "node:os"
import { expect, onTestFinished, test, vi } from "vitest"
import { checkAdapterContract, formatContractResult, passKey } from "../../spec/plugin.ts"
import { ADAPTERS } from "./registry.ts"

const launchOf = ({ redirect }, env = {}) => ({
  command: "bot",
  args: [],
  env: { BOT_URL: redirect("openai", "https://api.openai.com/v1"), ...env },
})
const SOUND = { id: "bot", title: "Bot", binary: "bot", versions: "^1.2", detect: () => false, prepare: launchOf }

const named = ({ checks }, status) => checks.filter((check) => check.status === status).map(({ name }) => name)

test.each(ADAPTERS)("$id keeps the contract", async (adapter) => {
  const result = await checkAdapterContract(adapter)
  expect(result.ok, formatContractResult(result)).toBe(true)
})

let launches = 0

test.each([
  ["id", { id: "My_Bot" }],
  ["detect", { detect: () => Promise.reject(new Error("ENOENT")) }],
  ["detect", { detect: () => undefined }],
  ["launch", { prepare: (context) => ({ ...launchOf(context), command: "" }) }],
  ["launch", { prepare: (context) => ({ ...launchOf(context), args: "--fast --quiet" }) }],
  ["redirect", { prepare: () => ({ command: "bot", args: [], env: {} }) }],
  ["keys", { prepare: (context) => launchOf(context, { BOT_API_KEY: "1234" }) }],
  ["keys", { prepare: (context) => ({ ...launchOf(context), args: ["--key", "sk-0123456789abcdef"] }) }],
  ["keys", { prepare: (context) => launchOf(context, passKey({}, "OPENAI_API_KEY")) }],
  ["context", { prepare: (context) => launchOf(context, { FIRST: String(context.args.push("--fast")) }) }],
  ["deterministic", { prepare: (context) => launchOf(context, { BOT_RUN: String(launches++) }) }],
  ["paths", { prepare: (context) => launchOf(context, { BOT_HOME: "/Users/author/.bot" }) }],
  ["paths", { prepare: (context) => launchOf(context, { BOT_HOME: `${homedir()}/.bot` }) }],
  ["versions", { versions: "the latest" }],
  ["rules", { rules: { injected: [/<note>.*<\/note>/] } }],
])("a broken adapter fails %s, and only that", async (name, flaw) => {
  const result = await checkAdapterContract({ ...SOUND, ...flaw })
  expect(named(result, "failed")).toEqual([name])
  expect(formatContractResult(result)).toMatch(new RegExp(`breaks the adapter contract[^]*failed +${name}: .`))
})

test.each([
  ["an argument", (url) => ({ args: [`--url=${url}`] })],
  ["a config file", (url, { file }) => ({ args: [file("bot.json", JSON.stringify({ url }))] })],
])("a redirect through %s counts", async (_, through) => {
  const prepare = (context) => ({ command: "bot", env: {}, ...through(launchOf(context).env.BOT_URL, context) })
  expect(named(await checkAdapterContract({ ...SOUND, prepare }), "passed")).toContain("redirect")
})

test("what an adapter leaves out is skipped, not passed", async () => {
  const prepare = () => ({ command: "bot", args: [], env: {} })
  const result = await checkAdapterContract({ id: "bot", title: "Bot", capture: "transport", prepare })
  expect(result.ok).toBe(true)
  expect(named(result, "skipped")).toEqual(["detect", "redirect", "versions", "rules"])
})

test.each([null, 7, {}, new Proxy({}, { get: () => JSON.parse("{") }), { ...SOUND, prepare: () => null }])(
  "every check is run on what is no adapter (%#)",
  async (adapter) => {
    const result = await checkAdapterContract(adapter)
    expect(result.checks).toHaveLength(10)
    expect(formatContractResult(result)).toMatch(/failed +launch/)
  },
)

test("a prepare that never ends fails", async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const result = checkAdapterContract({ ...SOUND, versions: undefined, prepare: () => new Promise(() => {}) })
  await vi.runAllTimersAsync()
  expect(formatContractResult(await result)).toContain("launch: no answer came")
})
