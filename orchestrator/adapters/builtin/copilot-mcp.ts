// Finds what Copilot CLI would start. The servers of its --additional-mcp-config replace any others of their names.
import { existsSync, readdirSync } from "node:fs"
import { join, resolve } from "node:path"
import { asObject, type JsonObject, type LaunchContext, parseJson, readConfig, takeFlag } from "../../../spec/plugin.ts"
import { hooksIn, nameHook, nameServer } from "./hooks.ts"

type Invocation = Pick<LaunchContext, "args" | "cwd" | "root" | "home" | "env">

const FLAG = "--additional-mcp-config"

const ownFolder = ({ env, home }: Invocation): string => env.COPILOT_HOME || join(home, ".copilot")

const jsonFilesIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, name))

/** Whether a project's servers start depends on the folder's trust, which ours would go around. So those are not teed. */
async function projectServers({ cwd, root }: Invocation): Promise<string[]> {
  const paths = [root, cwd].flatMap((folder) => [".mcp.json", ".github/mcp.json"].map((name) => join(folder, name)))
  const configs = await Promise.all(paths.map(readConfig))
  return [...new Set(configs.flatMap((config) => Object.keys(asObject(config.mcpServers ?? config))))]
}

export async function unheldByCopilot(context: Invocation): Promise<string[]> {
  const [own, shared] = [ownFolder(context), join(context.root, ".github")]
  const paths = [
    ...[own, shared].flatMap((folder) => jsonFilesIn(join(folder, "hooks"))),
    ...[own, join(shared, "copilot")].map((folder) => join(folder, "settings.json")),
  ]
  const hooks = (await Promise.all(paths.map(readConfig))).flatMap(hooksIn)
  return [...(await projectServers(context)).map(nameServer), ...hooks.map(nameHook)]
}

/** The arguments with our config after any of the user's. */
export async function withTeedServers(context: LaunchContext): Promise<readonly string[]> {
  const { args, cwd, home } = context
  const { values, rest } = takeFlag(args, FLAG)
  const given = await Promise.all(
    values.map((value) =>
      value.startsWith("@") ? readConfig(resolve(cwd, value.slice(1).replace(/^~(?=\/)/, home))) : parseJson(value),
    ),
  )
  const shadowed = await projectServers(context)
  const user = Object.entries(asObject((await readConfig(join(ownFolder(context), "mcp-config.json"))).mcpServers))
  const found = [
    ...user.filter(([name]) => !shadowed.includes(name)),
    ...given.flatMap((config) => Object.entries(asObject(asObject(config).mcpServers))),
  ].map(([name, entry]): [string, JsonObject] => {
    const server = asObject(entry)
    return [name, server.type === "local" ? { ...server, type: "stdio" } : server]
  })
  const teed = Object.entries((await context.mcp?.tee(Object.fromEntries(found))) ?? {})
  if (teed.length === 0) return args
  const mcpServers = Object.fromEntries(teed.map(([name, server]) => [name, { tools: ["*"], ...server }]))
  const ours = `@${context.file("copilot-mcp.json", JSON.stringify({ mcpServers }))}`
  return [...[...values, ours].map((value) => `${FLAG}=${value}`), ...rest]
}
