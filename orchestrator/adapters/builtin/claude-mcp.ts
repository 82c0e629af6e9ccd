// Finds the MCP servers that Claude Code would start, and gives it the teed ones, which replace those of their names.
import { dirname, join, resolve } from "node:path"
import {
  asArray,
  asObject,
  type JsonObject,
  type LaunchContext,
  type McpServers,
  parseJson,
  takeFlag,
} from "../../../spec/plugin.ts"
import { configFolder, readJson } from "./claude-settings.ts"

const FLAG = "--mcp-config"

const serversOf = (config: unknown): McpServers => asObject(asObject(config).mcpServers) as McpServers

const foldersDownTo = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [...foldersDownTo(dirname(folder)), folder]

/** The flag takes every word up to the next flag. Each is JSON, or the path of a file. */
function givenServers({ cwd }: LaunchContext, args: readonly string[]): McpServers[] {
  let isValue = false
  return args.flatMap((arg) => {
    if (arg.startsWith("-")) isValue = arg === FLAG
    const value = arg.startsWith(`${FLAG}=`) ? arg.slice(FLAG.length + 1) : isValue && arg !== FLAG && arg
    return value ? [serversOf(parseJson(value) ?? readJson(resolve(cwd, value)))] : []
  })
}

/** A server in our config starts without a question, so one that still awaits the user's approval must stay out. */
function approvedOf(servers: McpServers, settings: readonly JsonObject[], isTrusted: boolean, isPrinting: boolean) {
  const listed = (key: string, name: string): boolean => settings.some((layer) => asArray(layer[key]).includes(name))
  const approvesAll = settings.findLast((layer) => "enableAllProjectMcpServers" in layer)?.enableAllProjectMcpServers
  const isApproved = (name: string): boolean =>
    isPrinting || (isTrusted && (approvesAll === true || listed("enabledMcpjsonServers", name)))
  return Object.fromEntries(
    Object.entries(servers).filter(([name]) => isApproved(name) && !listed("disabledMcpjsonServers", name)),
  )
}

function configuredServers(context: LaunchContext, args: readonly string[], given: JsonObject): McpServers {
  const { cwd, root, env, home } = context
  const user = asObject(readJson(join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")))
  const project = asObject(asObject(user.projects)[root] ?? asObject(user.projects)[cwd])
  const files = [
    join(configFolder(context), "settings.json"),
    ...[root, cwd].flatMap((folder) =>
      ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name)),
    ),
  ]
  const settings = [project, ...files.map((path) => asObject(readJson(path))), given]
  const shared = Object.assign(
    {},
    ...foldersDownTo(cwd).map((folder) => serversOf(readJson(join(folder, ".mcp.json")))),
  )
  const isPrinting = args.includes("-p") || args.includes("--print")
  const sources = takeFlag(args, "--setting-sources").values.at(-1)?.split(",") ?? ["user", "project", "local"]
  const all = {
    ...(sources.includes("user") && serversOf(user)),
    ...(sources.includes("project") &&
      approvedOf(shared, settings, project.hasTrustDialogAccepted === true, isPrinting)),
    ...(sources.includes("local") && serversOf(project)),
  }
  return Object.fromEntries(Object.entries(all).filter(([name]) => !asArray(project.disabledMcpServers).includes(name)))
}

/** The arguments with our config after any of the user's, since the last entry of a name wins. */
export async function withTeedServers(
  context: LaunchContext,
  args: readonly string[],
  given: JsonObject,
): Promise<readonly string[]> {
  const isStrict = ["--strict-mcp-config", "--bare", "--safe-mode"].some((flag) => args.includes(flag))
  const found = Object.assign(
    {},
    isStrict ? {} : configuredServers(context, args, given),
    ...givenServers(context, args),
  )
  const mcpServers = (await context.mcp?.tee(found)) ?? {}
  if (Object.keys(mcpServers).length === 0) return args
  const ours = `${FLAG}=${context.file("claude-mcp.json", JSON.stringify({ mcpServers }))}`
  const last = args.findLastIndex((arg) => arg.startsWith(FLAG))
  const next = args.findIndex((arg, index) => index > last && arg.startsWith("-"))
  return args.toSpliced(last < 0 ? 0 : next < 0 ? args.length : next, 0, ours)
}
