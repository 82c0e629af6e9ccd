// Rewrites MCP server entries so that each leads through the tee. The user's own config is only read.
import { once } from "node:events"
import { within } from "../../services/lib/wait.ts"
import { misuse } from "../../spec/errors.ts"
import { asArray, asObject, asString, isObject, type JsonObject, omit } from "../../spec/json.ts"
import type { McpRemote, RelayFile } from "../../spec/mcp.ts"
import type { Environment, LaunchContext, McpHooks, McpServers } from "../../spec/plugin.ts"
import { builtFile } from "../package-info.ts"

export type Transport = "stdio" | "http"

export interface McpSetting {
  readonly launchDir: string
  readonly port: number
  readonly secret: string
  readonly env: Environment
  readonly file: LaunchContext["file"]
  /** The servers of `--mcp-config`. */
  readonly given: McpServers
  /** The servers of the recording, when it is to answer in their place. */
  readonly recorded?: Readonly<Record<string, Transport>>
}

const LOGIN_PROBE_MS = 2000

/** `${NAME}` and `${NAME:-default}`, as Claude Code reads them, and `{env:NAME}` as opencode does. */
const expand = (text: string, env: Environment): string =>
  text.replace(/(?:\$?\{env:|\$\{)(\w+)(?::-([^}]*))?\}/g, (whole, name, fallback) => env[name] || (fallback ?? whole))

const expandAll = (values: unknown, env: Environment): Record<string, string> =>
  Object.fromEntries(Object.entries(asObject(values)).map(([name, value]) => [name, expand(String(value), env)]))

/** An agent keeps a server's OAuth tokens under its URL, so under ours it would be logged out. */
async function asksForLogin({ url = "", headers }: McpRemote): Promise<boolean> {
  if (!url.startsWith("https:")) return false
  const { openRemote } = await import("../../services/lib/mcp-remote.ts")
  const endpoint = await openRemote({ server: "", url, headers })
  const request = endpoint?.request("POST", [
    "content-type",
    "application/json",
    "accept",
    "application/json, text/event-stream",
  ])
  if (!request) return false
  let status: number | undefined
  const answered = once(request.end('{"jsonrpc":"2.0","id":0,"method":"ping"}'), "response").then(([response]) => {
    status = response.statusCode
  })
  await within(LOGIN_PROBE_MS, answered)
  request.on("error", () => {}).destroy()
  return status === 401
}

async function whyNotRecordable(server: JsonObject, remote: McpRemote): Promise<string | undefined> {
  if (!remote.url) return "its transport is neither stdio nor streamable HTTP"
  const usesLogin = !server.headersHelper && ("oauth" in server || (await asksForLogin(remote)))
  return usesLogin ? "it uses the agent's own OAuth login" : undefined
}

export class McpRoutes implements McpHooks {
  readonly transports: Record<string, Transport> = {}
  readonly remotes: McpRemote[] = []
  /** Why a server is not recorded, by its name. */
  readonly skipped = new Map<string, string>()
  /** The values in the servers' own variables and headers. */
  readonly settings: Record<string, string> = {}
  wasAsked = false

  constructor(private readonly setting: McpSetting) {}

  /** Where the tee listens. Only an HTTP server needs it to. */
  get port(): number | undefined {
    return this.remotes.length > 0 ? this.setting.port : undefined
  }

  readonly tee: McpHooks["tee"] = async (found, { bare = false } = {}) => {
    this.wasAsked = true
    const { given, recorded = {} } = this.setting
    const gone = Object.entries(recorded).map(([name, type]) => [name, type === "http" ? { type, url: "" } : {}])
    const servers: McpServers = { ...Object.fromEntries(gone), ...found, ...given }
    const entries = await Promise.all(
      Object.entries(servers).map(async ([name, server]) => {
        const teed = "url" in server ? await this.#remote(name, server, bare) : this.#stdio(name, server, bare)
        return teed || name in given ? [[name, teed ?? server]] : []
      }),
    )
    return Object.fromEntries(entries.flat())
  }

  #stdio(name: string, server: JsonObject, bare: boolean): JsonObject | undefined {
    const { launchDir, recorded, given, file, env } = this.setting
    if (server.type !== undefined && server.type !== "stdio") return undefined
    if (typeof server.command !== "string" && !recorded?.[name]) return undefined
    const command = server.command === undefined ? [] : [server.command, ...asArray(server.args)].map(String)
    const own = expandAll(server.env, env)
    Object.assign(this.settings, own)
    // The server's NODE_OPTIONS are not for the relay, which is a Node program too.
    const notForRelay = own.NODE_OPTIONS ? { NODE_OPTIONS: own.NODE_OPTIONS } : undefined
    // An agent that is given a bare entry goes on setting the variables of its own config.
    const held = (bare ? name in given && own : notForRelay) || {}
    const isPlaying = recorded !== undefined
    const relay: RelayFile = { server: name, launchDir, isPlaying, env: held, ...(bare && { command }) }
    const path = file(`mcp/${Object.keys(this.transports).length}.json`, JSON.stringify(relay))
    this.transports[name] = "stdio"
    const start = { command: process.execPath, args: [builtFile("services/mcptee/relay.cjs"), path] }
    if (bare) return start
    const passed = isObject(server.env) && { env: omit(server.env, Object.keys(held)) }
    return { ...server, ...start, args: [...start.args, ...command], ...passed }
  }

  async #remote(name: string, server: JsonObject, bare: boolean): Promise<JsonObject | undefined> {
    const { port, secret, recorded, env } = this.setting
    const href = URL.parse(expand(asString(server.url) ?? "", env))?.href
    const url = href?.startsWith("http") && !["sse", "ws"].includes(String(server.type)) ? href : undefined
    const remote = { server: name, url, headers: expandAll(server.headers, env) }
    Object.assign(this.settings, remote.headers)
    // A replay must not reach even a server that it could not record.
    const problem = recorded ? undefined : await whyNotRecordable(server, remote)
    if (problem) {
      this.skipped.set(name, problem)
      return undefined
    }
    this.transports[name] = "http"
    const ours = `http://127.0.0.1:${port}/${secret}/${this.remotes.push(remote) - 1}`
    return bare ? { url: ours } : { ...server, url: ours, ...(!url && { type: "http" }) }
  }
}

/** Claude Code, Cursor and most frameworks say `mcpServers`. VS Code says `servers`. */
export function serversIn(config: JsonObject, path: string): { key: string; servers: McpServers } {
  const key = ["mcpServers", "servers"].find((name) => isObject(config[name]))
  if (!key) throw misuse(`${path} has no "mcpServers" object, so it names no MCP server.`)
  for (const [name, server] of Object.entries(asObject(config[key]))) {
    if (!asString(asObject(server).command) && !asString(asObject(server).url))
      throw misuse(`The MCP server "${name}" in ${path} has neither a "command" nor a "url".`)
  }
  return { key, servers: config[key] as McpServers }
}
