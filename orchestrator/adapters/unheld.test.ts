import { expect, test } from "vitest"
import { Project } from "../../fixtures/harness/project.ts"
import { ADAPTERS } from "./registry.ts"

const PUSH = { type: "command", command: "git push" }
const hooks = (...handlers) => JSON.stringify({ hooks: { Stop: [{ hooks: handlers }] } })
const SERVERS = JSON.stringify({ mcpServers: { db: { command: "db" } } })
const DB = 'the MCP server "db"'

test.each([
  [
    "claude",
    [],
    { ".claude/settings.json": hooks(PUSH, { type: "http", url: "https://ci.test" }) },
    ["the hook https://ci.test"],
  ],
  [
    "codex",
    [],
    { "../home/.codex/config.toml": 'notify = ["say", "done"]', ".codex/hooks.json": hooks(PUSH) },
    ["the hook git push", "the hook say done"],
  ],
  [
    "copilot",
    [],
    { ".mcp.json": SERVERS, ".github/hooks/end.json": '{"hooks":{"sessionEnd":[{"bash":"git push"}]}}' },
    [DB, "the hook git push"],
  ],
  ["gemini", [], { "../home/.gemini/extensions/one/gemini-extension.json": SERVERS }, [DB]],
  [
    "goose",
    [],
    { "../home/.config/goose/config.yaml": "extensions: { db: { cmd: db }, developer: { type: builtin } }" },
    [DB],
  ],
  ["qwen", [], { ".qwen/settings.json": SERVERS }, [DB]],
  ["qwen", ["--yolo"], { ".qwen/settings.json": SERVERS }, []],
])("%s %j names what its config would start for real", async (id, args, files, expected) => {
  const { dir, home } = new Project(files)
  const adapter = ADAPTERS.find((candidate) => candidate.id === id)
  expect(await adapter.unheld({ args, cwd: dir, root: dir, home, env: {} })).toEqual(expected)
})
