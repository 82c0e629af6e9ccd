// Keeps orca's entry in an agent's list of MCP servers.
import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs"
import { dirname, join } from "node:path"
import { writeAtomically } from "../../services/lib/files.ts"
import { messageOf, misuse, OrcaError } from "../../spec/errors.ts"
import { MCP_AGENTS } from "../mcp/install/agents.ts"
import { jsonEditor } from "../mcp/install/json.ts"
import { type Config, ENTRY, type McpEntryState, stateOf, withEntry, withoutEntry } from "../mcp/install/sync.ts"
import { tomlEditor } from "../mcp/install/toml.ts"
import { builtFile } from "../package-info.ts"
import type { Project } from "../store/project.ts"

export type McpConfigAction = "install" | "status" | "remove"

export interface McpConfigOptions {
  /** Use the project's config, which can be committed, and not the user's. */
  readonly project?: boolean
}

export interface McpConfigResult {
  readonly agent: string
  readonly file: string
  readonly state: McpEntryState
  readonly changed: boolean
}

const BOM = "\ufeff"

/** Through a link, as dotfiles often are, and with the file's own mode. */
function save(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true })
  const mode = statSync(file, { throwIfNoEntry: false })?.mode
  const target = mode === undefined ? file : realpathSync(file)
  writeAtomically(target, text)
  if (mode !== undefined) chmodSync(target, mode)
}

function edited(action: McpConfigAction, config: Config, commandLine: readonly string[]): string {
  const state = stateOf(config, commandLine)
  if (action === "status") return config.text
  if (state === "taken") throw new Error(`its server "${ENTRY}" starts something else. Rename or remove that one`)
  return action === "install" ? withEntry(config, commandLine) : withoutEntry(config)
}

export function mcpConfig(
  project: Project,
  action: McpConfigAction,
  name: string,
  options: McpConfigOptions,
): McpConfigResult {
  const id = name.toLowerCase()
  const agent = Object.hasOwn(MCP_AGENTS, id) ? MCP_AGENTS[id] : undefined
  if (!agent)
    throw misuse(`orca does not know the MCP config of "${name}". Choose from ${Object.keys(MCP_AGENTS).join(", ")}.`)
  const files = options.project ? agent.projectFiles.map((path) => join(project.root, path)) : agent.userFiles(project)
  const file = String(files.find(existsSync) ?? files[0])
  // A project's file goes to other machines. The user's must work in an agent that was started without their PATH.
  const commandLine = options.project ? ["orca", "mcp"] : [process.execPath, builtFile("orca.cjs"), "mcp"]
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true })
    const whole = existsSync(file) ? decoder.decode(readFileSync(file)) : ""
    const bom = whole.startsWith(BOM) ? BOM : ""
    const config = { agent, text: whole.slice(bom.length), editor: file.endsWith(".toml") ? tomlEditor : jsonEditor }
    const text = edited(action, config, commandLine)
    if (text !== config.text) save(file, bom + text)
    return { agent: id, file, state: stateOf({ ...config, text }, commandLine), changed: text !== config.text }
  } catch (cause) {
    const { lineNumber } = cause as { lineNumber?: number }
    const message = `${file} was left as it is: ${messageOf(cause)}${lineNumber ? ` on line ${lineNumber}` : ""}.`
    throw new OrcaError({ reason: "bad-config", message })
  }
}
