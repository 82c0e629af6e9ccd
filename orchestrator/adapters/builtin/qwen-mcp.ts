// Finds the MCP servers that Qwen Code would start. Those of its --mcp-config replace any others of their names.
import { join, resolve } from "node:path"
import {
  asObject,
  type JsonObject,
  type LaunchContext,
  type McpServers,
  parseJson,
  readConfig,
  takeFlag,
} from "../../../spec/plugin.ts"
import { nameServer } from "./hooks.ts"

type Invocation = Pick<LaunchContext, "args" | "cwd" | "home" | "env">

export const qwenHome = ({ env, home }: Invocation): string => env.QWEN_HOME || join(home, ".qwen")

const serversAt = async (path: string): Promise<JsonObject> => asObject((await readConfig(path)).mcpServers)

/** A project's servers wait for the user's approval, which ours would go around. So those are teed only with --yolo. */
async function findServers(context: Invocation): Promise<{ free: JsonObject; gated: string[] }> {
  const { args, cwd } = context
  const flag = takeFlag(args, "--mcp-config").values.at(-1)
  const document = flag ? asObject(parseJson(flag) ?? (await readConfig(resolve(cwd, flag)))) : {}
  const given = asObject(document.mcpServers ?? document)
  if (args.includes("--bare") || args.includes("--safe-mode")) return { free: given, gated: [] }
  const settings = await readConfig(join(qwenHome(context), "settings.json"))
  const user = asObject(settings.mcpServers)
  const project = {
    ...(await serversAt(join(cwd, ".mcp.json"))),
    ...(await serversAt(join(cwd, ".qwen/settings.json"))),
  }
  const isYolo =
    args.includes("--yolo") || args.includes("-y") || takeFlag(args, "--approval-mode").values.includes("yolo")
  const needsTrust = asObject(asObject(settings.security).folderTrust).enabled === true
  const gated = isYolo && !needsTrust ? [] : Object.keys(project).filter((name) => !(name in given))
  const all = Object.entries({ ...user, ...project, ...given })
  return { free: Object.fromEntries(all.filter(([name]) => !gated.includes(name))), gated }
}

export const unteedServers = async (context: Invocation): Promise<string[]> =>
  (await findServers(context)).gated.map(nameServer)

/** It takes `httpUrl` for streamable HTTP, and a `url` with no type for the old SSE transport. */
function asCommon({ httpUrl, ...server }: JsonObject): JsonObject {
  if (httpUrl) return { ...server, type: "http", url: httpUrl }
  return server.url ? { type: "sse", ...server } : server
}

const asQwens = ({ type, url, ...server }: JsonObject): JsonObject =>
  url ? { ...server, [type === "sse" ? "url" : "httpUrl"]: url } : server

/** The arguments with our config in place of the user's, whose servers it holds too. */
export async function withTeedServers(context: LaunchContext, args: readonly string[]): Promise<readonly string[]> {
  const { free } = await findServers(context)
  const found: McpServers = Object.fromEntries(
    Object.entries(free).map(([name, server]) => [name, asCommon(asObject(server))]),
  )
  const teed = Object.entries((await context.mcp?.tee(found)) ?? {}).map(([name, server]) => [name, asQwens(server)])
  if (teed.length === 0) return args
  const mcpServers = { ...free, ...Object.fromEntries(teed) }
  const path = context.file("qwen/mcp.json", JSON.stringify({ mcpServers }))
  return [`--mcp-config=${path}`, ...takeFlag(args, "--mcp-config").rest]
}
