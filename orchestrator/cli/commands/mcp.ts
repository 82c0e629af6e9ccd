import { misuse } from "../../../spec/errors.ts"
import type { McpConfigResult } from "../../api/index.ts"
import { defineCommand } from "../command.ts"
import { optionalArgument, toggle } from "../flags.ts"
import { interruption } from "../terminal.ts"

function stateText({ agent, file, state, changed }: McpConfigResult, install: string): string {
  if (changed) return `${state === "absent" ? "Removed orca from" : "Wrote orca into"} ${file}. Restart ${agent}.`
  return {
    installed: `orca is in ${file}, and up to date.`,
    outdated: `orca is in ${file}, but that entry starts another copy. To mend it: ${install}`,
    absent: `orca is not in ${file}. To add it: ${install}`,
    taken: `The server called orca in ${file} starts something else.`,
  }[state]
}

export const mcp = defineCommand("mcp", {
  description: "Serve this project's runs to an agent over MCP, or add that server to an agent's config",
  examples: ["orca mcp install claude", "orca mcp status codex", "orca mcp remove gemini --project", "orca mcp"],
  input: {
    action: optionalArgument("action", "install, status or remove. With none, serve on stdin and stdout"),
    agent: optionalArgument("agent", "claude, codex, gemini, opencode, qwen or cursor"),
    project: toggle("project", "Edit the project's config, and not the user's"),
    readOnly: toggle("read-only", "Serve no tool that runs commands or spends money"),
  },
  async run({ action, agent, project, readOnly }, { orca, json }) {
    if (action === undefined) {
      if (project || json) throw misuse("--project and --json go with install, status or remove.")
      if (process.stdin.isTTY) throw misuse("An agent starts this server. To set that up: orca mcp install claude")
      await (await import("../../mcp/server.ts")).serveMcp(orca, readOnly, interruption())
      return undefined
    }
    if (action !== "install" && action !== "status" && action !== "remove")
      throw misuse(`orca mcp takes install, status or remove, and not "${action}".`)
    if (agent === undefined) throw misuse(`Name the agent, as in: orca mcp ${action} claude`)
    if (readOnly) throw misuse("--read-only goes with the server. Add it to the entry's arguments, where it is kept.")
    const result = await orca.mcpConfig(action, agent, { project })
    const install = `orca mcp install ${result.agent}${project ? " --project" : ""}`
    const exitCode = action === "status" && result.state !== "installed" ? 1 : 0
    return { json: result, text: () => [stateText(result, install)], exitCode }
  },
})
