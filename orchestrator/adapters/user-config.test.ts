// Where each adapter sends calls, given what the user has configured.
import { lstatSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { expect, test } from "vitest"
import { Project } from "../../fixtures/harness/project.ts"
import { FAKE_KEY } from "../../spec/plugin.ts"
import { Routes } from "../session/routes.ts"
import { launchFiles } from "./launch-files.ts"
import { requireAdapter } from "./registry.ts"

const MINE = "https://gateway.example/v1"

/** A path that begins with `~` is under HOME. */
async function prepare(id, { files = {}, env = {}, args = [], ...context }) {
  const project = new Project()
  const { dir, home } = project
  for (const [path, text] of Object.entries(files)) project.write({ [path.replace("~", home)]: text })
  const before = project.sh("find ~ . -type f -exec sha1sum {} +")
  const routes = new Routes(1, {})
  const launch = await requireAdapter(id).prepare({
    ...{ mode: "record", live: true, facts: {}, cwd: dir, root: dir, home, env, args },
    ...{
      redirect: routes.redirect,
      redirectAnyOrigin: routes.redirectAnyOrigin,
      recordedUpstream: routes.recordedUpstream,
    },
    ...launchFiles(project.tmp),
    ...context,
  })
  expect(project.sh("find ~ . -type f -exec sha1sum {} +")).toBe(before)
  return { ...launch, upstreams: routes.upstreams }
}

const CODEX_PROVIDER = `model_provider = "mine"\n[model_providers.mine]\nbase_url = "${MINE}"\n`
const OPENCODE_PROVIDER = `{ // Ours.\n"provider": { "mine": { "options": { "baseURL": "{env:MINE}" }, } } }`

test.each([
  ["codex", "openai", { files: { "~/.codex/config.toml": CODEX_PROVIDER } }],
  ["codex", "openai", { files: { "~/.codex/work.config.toml": CODEX_PROVIDER }, args: ["exec", "-p", "work"] }],
  ["codex", "openai", { args: ["exec", "-c", `openai_base_url=${MINE}`] }],
  ["opencode", "mine", { files: { "opencode.jsonc": OPENCODE_PROVIDER }, env: { MINE } }],
  ["opencode", "mine", { env: { OPENCODE_CONFIG_CONTENT: OPENCODE_PROVIDER, MINE } }],
  ["grok", "openai", { files: { "~/.grok/user-settings.json": `{ "baseURL": "${MINE}" }` } }],
  ["grok", "openai", { args: ["-u", MINE], env: { GROK_BASE_URL: "https://other.example" } }],
  [
    "goose",
    "openai.goose",
    { files: { "~/.config/goose/config.yaml": `GOOSE_PROVIDER: openai\nOPENAI_HOST: ${MINE}\n` } },
  ],
  ["qwen", "openai", { files: { "~/.qwen/.env": `OPENAI_BASE_URL=${MINE}\n` } }],
  [
    "openclaw",
    "mine.openclaw",
    { files: { "~/.openclaw/openclaw.json": `{ models: { providers: { mine: { baseUrl: '${MINE}' } } } }` } },
  ],
  ["indexrag", "embeddings", { files: { ".env": `INDEXRAG_EMBEDDING_BASE_URL=${MINE}\n` }, args: ["python"] }],
])("%s's route %s leads to the user's own base URL (%#)", async (id, route, given) => {
  expect((await prepare(id, given)).upstreams[route]).toBe(MINE)
  const fromWindows = Object.entries(given.files ?? {}).map(([path, text]) => [
    path,
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
  ])
  expect((await prepare(id, { ...given, files: Object.fromEntries(fromWindows) })).upstreams[route]).toBe(MINE)
})

test("a config that cannot be read is named, and not quoted", async () => {
  const failure = await prepare("codex", { files: { "~/.codex/config.toml": 'token = "hunter2\n' } }).catch(String)
  expect(failure).toMatch(/Cannot read \S+config\.toml/)
  expect(failure).not.toContain("hunter2")
})

test("Codex's ChatGPT token goes only to the ChatGPT backend, and a replay never holds it", async () => {
  const files = {
    "~/.codex/auth.json": '{ "tokens": { "access_token": "the-real-token" } }',
    "~/.codex/AGENTS.md": "",
    "~/.codex/state_5.sqlite": "",
  }
  const { upstreams, facts } = await prepare("codex", { files })
  expect(upstreams).toEqual({ openai: "https://chatgpt.com/backend-api/codex" })
  const { CODEX_HOME } = (await prepare("codex", { files, facts, mode: "replay", live: false })).env
  expect(readdirSync(CODEX_HOME)).toEqual(["AGENTS.md", "auth.json"])
  expect(lstatSync(join(CODEX_HOME, "AGENTS.md")).isSymbolicLink()).toBe(true)
  expect(readFileSync(join(CODEX_HOME, "auth.json"), "utf8")).not.toContain("the-real-token")
})

test("a recording invents no key, and a replay has just the keys that the recording had", async () => {
  const recording = await prepare("pi", { env: { GROQ_API_KEY: "mine" } })
  expect(Object.keys(recording.env)).toEqual(["NODE_OPTIONS", "BUN_OPTIONS"])
  const { env } = await prepare("pi", { env: { OPENAI_API_KEY: "new" }, facts: recording.facts, live: false })
  expect(env).toMatchObject({ GROQ_API_KEY: FAKE_KEY, OPENAI_API_KEY: undefined })
})

test.each(["copilot", "qwen"])("%s is given no base URL that would change its provider", async (id) => {
  const { env, upstreams } = await prepare(id, {})
  expect([upstreams, Object.keys(env).filter((name) => name.endsWith("BASE_URL"))]).toEqual([{}, []])
})
