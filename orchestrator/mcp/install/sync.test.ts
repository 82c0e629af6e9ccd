import { expect, test } from "vitest"
import { MCP_AGENTS } from "./agents.ts"
import { jsonEditor } from "./json.ts"
import { stateOf, withEntry, withoutEntry } from "./sync.ts"
import { tomlEditor } from "./toml.ts"

const COMMAND = ["orca", "mcp"]
const json = (text, agent = MCP_AGENTS.claude) => ({ text, agent, editor: jsonEditor })
const toml = (text) => ({ text, agent: MCP_AGENTS.codex, editor: tomlEditor })

test.for([
  json(
    '{\n\t// Mine\n\t"mcpServers": { // all of them\n\t\t// The first\n\t\t"a": {"command":"x"}, /* more */\n\t},\n}\n',
  ),
  json('{\r\n    "mcpServers": {\r\n        "a": { "args": [1,2] }\r\n    }\r\n}'),
  json('{"mcpServers":{"a":{}},"big":12345678901234567890}'),
  json('{\n  "mcpServers": {\n    // None yet\n  }\n}\n'),
  toml(""),
  toml('# Mine\nnote = """\n[mcp_servers.orca]\n"""\n\n[mcp_servers.a] # the first\ncommand = \'x\'\n# The end\n'),
])("installing and removing gives back the same bytes: $text", (config) => {
  const installed = { ...config, text: withEntry(config, COMMAND) }
  expect([stateOf(config, COMMAND), stateOf(installed, COMMAND)]).toEqual(["absent", "installed"])
  expect(withoutEntry(installed)).toBe(config.text)
})

test("a new section follows the file's indentation", () => {
  expect(withEntry(json('{\n\t"theme": "dark" // nice\n}\n', MCP_AGENTS.opencode), COMMAND)).toBe(
    '{\n\t"mcp": {\n\t\t"orca": {\n\t\t\t"command": ["orca", "mcp"],\n\t\t\t"type": "local"\n\t\t}\n\t},\n\t"theme": "dark" // nice\n}\n',
  )
})

test.for(["", "{}", "// Nothing yet"])("%j gets a whole config", (text) => {
  expect(jsonEditor.parse(withEntry(json(text), COMMAND))).toEqual({
    mcpServers: { orca: { command: "orca", args: ["mcp"] } },
  })
})

test("an outdated entry keeps the user's own flags, fields and comments", () => {
  const entry = (command, args) =>
    `[mcp_servers."orca"]\ncommand = "${command}" # why\nargs = [${args}"mcp", "--read-only"]\n\n[mcp_servers.orca.env]\nA = "1"\n`
  const config = toml(`${entry("node", '"/old/orca.cjs", ')}\n# Next\n[other]\n`)
  expect(stateOf(config, COMMAND)).toBe("outdated")
  expect(withEntry(config, COMMAND)).toBe(`${entry("orca", "")}\n# Next\n[other]\n`)
  expect(withoutEntry(config).trim()).toBe("# Next\n[other]")
})

test("removing the last entry takes the comma before it", () => {
  const text = '{ "mcpServers": {\n  "a": {}, // first\n  "orca": { "command": "orca", "args": ["mcp"] }\n} }'
  expect(withoutEntry(json(text))).toBe('{ "mcpServers": {\n  "a": {} // first\n} }')
})

test("an inline table of servers is refused, and not broken", () => {
  expect(() => withEntry(toml('mcp_servers = { a = { command = "x" } }\n'), COMMAND)).toThrow("cannot edit safely")
})
