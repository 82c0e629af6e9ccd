import { asObject, asString, type Environment, type JsonObject, type LaunchContext } from "../../../spec/plugin.ts"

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

/** The `-c` settings that send Codex's servers through the tee. Each merges over the user's entry. */
export async function mcpOverrides({ mcp, env }: LaunchContext, config: JsonObject): Promise<string[]> {
  const found = Object.entries(asObject(config.mcp_servers)).flatMap(([name, entry]) => {
    const server = asObject(entry)
    const { command, args, url } = server
    if (server.enabled === false) return []
    return [[name, url ? { url, headers: headersOf(server, env) } : { command, args, env: server.env }]]
  })
  const teed = (await mcp?.tee(Object.fromEntries(found), { bare: true })) ?? {}
  return Object.entries(teed).flatMap(([name, server]) =>
    ["command", "args", "url"]
      .filter((key) => key in server)
      .map((key) => `mcp_servers.${name}.${key}=${JSON.stringify(server[key])}`),
  )
}
