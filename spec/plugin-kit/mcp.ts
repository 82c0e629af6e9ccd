import type { JsonObject } from "../json.ts"

/** By name, as under `mcpServers`: `{ command, args, env }` or `{ url, headers }`. Other keys are kept. */
export type McpServers = Readonly<Record<string, JsonObject>>

export interface McpHooks {
  /**
   * Takes the servers that the agent would use, and returns the entries to give it in their place. Those of
   * `--mcp-config` and of the recording are among them. With `bare`, an entry has only `command` and `args`, or `url`,
   * and the tee holds the rest: for settings that go on a command line, where any local user can read them.
   */
  tee(found: McpServers, options?: { bare?: boolean }): Promise<McpServers>
}
