// Where each agent keeps its MCP servers, and in what shape. No I/O here.
import { join } from "node:path"
import { asArray, type JsonObject } from "../../../spec/json.ts"
import type { Project } from "../../store/project.ts"

export interface McpAgent {
  /** The first that exists is used, or else the first. */
  userFiles(project: Project): readonly string[]
  readonly projectFiles: readonly string[]
  /** The key under which servers are listed. */
  readonly section: string
  /** The fields that start a server. */
  launch(commandLine: readonly string[]): JsonObject
  /** Fields that a new entry needs besides, and that the user may then change. */
  readonly defaults?: JsonObject
}

const launch = ([command, ...args]: readonly string[]): JsonObject => ({ command, args })
const usual = { section: "mcpServers", launch }

export const MCP_AGENTS: Readonly<Record<string, McpAgent>> = {
  claude: {
    ...usual,
    userFiles: ({ env, home }) => [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")],
    projectFiles: [".mcp.json"],
  },
  codex: {
    launch,
    section: "mcp_servers",
    userFiles: ({ env, home }) => [join(env.CODEX_HOME || join(home, ".codex"), "config.toml")],
    projectFiles: [".codex/config.toml"],
    // Codex passes a server no variable unasked, and gives a call one minute.
    defaults: { env_vars: ["ORCA_RUN_ID", "XDG_STATE_HOME", "XDG_CONFIG_HOME"], tool_timeout_sec: 1800 },
  },
  gemini: {
    ...usual,
    userFiles: ({ env, home }) => [join(env.GEMINI_CLI_HOME || home, ".gemini/settings.json")],
    projectFiles: [".gemini/settings.json"],
  },
  qwen: {
    ...usual,
    userFiles: ({ env, home }) => [join(env.QWEN_HOME || join(home, ".qwen"), "settings.json")],
    projectFiles: [".qwen/settings.json"],
  },
  cursor: { ...usual, userFiles: ({ home }) => [join(home, ".cursor/mcp.json")], projectFiles: [".cursor/mcp.json"] },
  opencode: {
    section: "mcp",
    launch: (command) => ({ command }),
    defaults: { type: "local" },
    userFiles: ({ env, home }) =>
      ["json", "jsonc"].map((ext) => join(env.XDG_CONFIG_HOME || join(home, ".config"), `opencode/opencode.${ext}`)),
    projectFiles: ["opencode.json", "opencode.jsonc"],
  },
}

/** The flags after `orca mcp`. Undefined for an entry that starts anything else, which is then not orca's to touch. */
export function ownFlags({ command, args }: JsonObject): string[] | undefined {
  const words = [command, ...asArray(args)].flat().map(String)
  const isOrca = (word = ""): boolean => /(^|[\\/])(orca(\.cjs|\.cmd)?|orcareplay(@\S+)?)$/.test(word)
  const at = words.findIndex((word, index) => word === "mcp" && isOrca(words[index - 1]))
  return at < 0 ? undefined : words.slice(at + 1)
}
