import {
  asObject,
  asString,
  type Environment,
  type JsonObject,
  type LaunchContext,
  parseJson,
} from "../../../spec/plugin.ts"

const APPROVAL = "default_tools_approval_mode"

/** Codex sends these itself. The tee needs them only to tell that the server wants no OAuth login. */
function headersOf(server: JsonObject, env: Environment): JsonObject {
  const token = env[asString(server.bearer_token_env_var) ?? ""]
  const fromEnv = Object.entries(asObject(server.env_http_headers)).map(([name, variable]) => [
    name,
    env[String(variable)],
  ])
  return {
    ...asObject(server.http_headers),
    ...Object.fromEntries(fromEnv.filter(([, value]) => value)),
    ...(token && { authorization: `Bearer ${token}` }),
  }
}

/** `overrides` are the `-c` settings that send Codex's servers through the tee. Each merges over the user's entry. */
export async function teeServers(
  { mcp, env, facts }: LaunchContext,
  config: JsonObject,
): Promise<{ overrides: string[]; facts: Record<string, string> }> {
  const servers = Object.entries(asObject(config.mcp_servers))
    .map(([name, server]) => [name, asObject(server)] as const)
    .filter(([, server]) => server.enabled !== false)
  const found = Object.fromEntries(
    servers.map(([name, server]) => {
      const { command, args, url } = server
      return [name, url ? { url, headers: headersOf(server, env) } : { command, args, env: server.env }]
    }),
  )
  // Without its approval mode, a recorded server whose entry has gone would have its calls turned down.
  const approvals = {
    ...asObject(parseJson(facts.mcpApprovals ?? "")),
    ...Object.fromEntries(servers.map(([name, server]) => [name, server[APPROVAL]])),
  }
  const overrides = Object.entries((await mcp?.tee(found, { bare: true })) ?? {}).flatMap(
    ([name, { command, args, url }]) =>
      Object.entries({ command, args, url, [APPROVAL]: approvals[name] })
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => `mcp_servers.${name}.${key}=${JSON.stringify(value)}`),
  )
  return { overrides, facts: overrides.length > 0 ? { mcpApprovals: JSON.stringify(approvals) } : {} }
}
