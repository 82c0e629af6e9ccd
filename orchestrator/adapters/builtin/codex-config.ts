import { join } from "node:path"
import {
  asObject,
  type JsonObject,
  type LaunchContext,
  mergeConfig,
  parseConfig,
  readConfig,
  takeFlag,
} from "../../../spec/plugin.ts"

interface CodexConfig {
  /** The user's arguments without `-c`. */
  readonly args: readonly string[]
  /** What their `-c` flags held. The last for a key wins, so they must go before ours. */
  readonly overrides: readonly string[]
  /** As Codex will see it. */
  readonly config: JsonObject
}

export const codexHome = ({ env, home }: Pick<LaunchContext, "env" | "home">): string =>
  env.CODEX_HOME || join(home, ".codex")

/** `a.b=value`, where a value that is not TOML is a string. */
async function parseOverride(override: string): Promise<JsonObject> {
  const [key = "", text = ""] = override.split(/=(.*)/s)
  const { value } = await parseConfig(`value=${text}`, "toml", "-c").catch(() => ({ value: text.trim() }))
  return key
    .trim()
    .split(".")
    .reduceRight((inner, name) => ({ [name]: inner }), value) as JsonObject
}

/** Codex reads a project's config only once the user has trusted the project. */
async function projectServers({ root }: Pick<LaunchContext, "root">, { projects }: JsonObject): Promise<JsonObject> {
  if (asObject(asObject(projects)[root]).trust_level !== "trusted") return {}
  return { mcp_servers: asObject((await readConfig(join(root, ".codex", "config.toml"))).mcp_servers) }
}

export async function readCodexConfig(
  context: Pick<LaunchContext, "args" | "root" | "home" | "env">,
): Promise<CodexConfig> {
  const { values: overrides, rest: args } = takeFlag(context.args, "-c", "--config")
  const profile = takeFlag(args, "-p", "--profile").values.at(-1)
  const weakestFirst = [
    "/etc/codex/config.toml",
    ...(args.includes("--ignore-user-config") ? [] : [join(codexHome(context), "config.toml")]),
    ...(profile ? [join(codexHome(context), `${profile}.config.toml`)] : []),
  ]
  const own = mergeConfig(...(await Promise.all(weakestFirst.map(readConfig))))
  const stronger = await Promise.all([projectServers(context, own), ...overrides.map(parseOverride)])
  return { args, overrides, config: mergeConfig(own, ...stronger) }
}
