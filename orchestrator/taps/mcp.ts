// The MCP layer's part in a session: the rewritten config, and what the tee is told.
import { existsSync } from "node:fs"
import { basename, join, resolve } from "node:path"
import { misuse } from "../../spec/errors.ts"
import type { JsonObject } from "../../spec/json.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { Renames } from "../../spec/matching/renames.ts"
import type { McpTape, McpteeConfig } from "../../spec/mcp.ts"
import { type Launch, readConfig } from "../../spec/plugin.ts"
import { launchFiles } from "../adapters/launch-files.ts"
import type { SessionPlan } from "../session/plan.ts"
import type { TapChoices } from "./choices.ts"
import { McpRoutes, serversIn } from "./mcp-routes.ts"

/** For a program that has no adapter to hand it the copy. */
export const CONFIG_VARIABLE = "MCP_CONFIG_PATH"

export interface McpTap {
  readonly routes: McpRoutes
  /** Gives the copy of `--mcp-config` to an agent whose adapter did not take the servers. `agent` names a known one. */
  handOver(launch: Launch, agent?: string): Promise<Launch>
  config(): McpteeConfig
  stored(): Manifest["mcp"]
}

type McpPlan = Pick<SessionPlan, "mode" | "launchDir" | "env" | "playing"> & { place: Pick<Manifest["place"], "cwd"> }

export async function openMcp(
  plan: McpPlan,
  choice: NonNullable<TapChoices["mcp"]>,
  { port, secret }: { port: number; secret: string },
): Promise<McpTap> {
  const { launchDir, env, playing } = plan
  const before = playing?.recorded.mcp
  const renames = playing?.tape.renames ?? []
  const path = choice.config ?? (before?.config && new Renames(renames).toLive(before.config))
  // In a replay it may be gone, along with its servers.
  const document: JsonObject = path && existsSync(path) ? await readConfig(path) : { mcpServers: {} }
  const { key, servers: given } = serversIn(document, path ?? "")
  const { file } = launchFiles(join(launchDir, "files"))
  const recorded = choice.turns && (before?.servers ?? {})
  const routes = new McpRoutes({ launchDir, port, secret, env, file, given, recorded })
  const onMiss = plan.mode === "fork" ? "cursor" : (playing?.tape.onMiss ?? "live")
  const tape: McpTape | undefined = choice.turns && { turns: choice.turns, renames, onMiss }

  return {
    routes,
    async handOver(launch, agent) {
      if (!path || routes.wasAsked) return launch
      const copy = file(`mcp/config/${basename(path)}`, JSON.stringify({ ...document, [key]: await routes.tee({}) }))
      const isOriginal = (text = ""): boolean => text !== "" && resolve(plan.place.cwd, text) === path
      const swapArg = (arg: string): string => {
        const [, flag = "", value] = /^(--[\w-]+=)?(.*)$/s.exec(arg) ?? []
        return isOriginal(value) ? flag + copy : arg
      }
      const naming = [CONFIG_VARIABLE, ...Object.keys(launch.env).filter((name) => isOriginal(launch.env[name]))]
      const swapped = Object.fromEntries(naming.map((name) => [name, copy]))
      const args = launch.args.map(swapArg)
      // A known agent does not read our variable.
      if (agent && naming.length === 1 && !args.some((arg) => arg.endsWith(copy)))
        throw misuse(
          `orca cannot give ${agent} an MCP config. Name ${basename(path)} in the agent's own arguments too.`,
        )
      return { ...launch, args, env: { ...launch.env, ...swapped } }
    },
    config: () => ({ port: routes.port, secret, remotes: routes.remotes, tape }),
    // With only skipped servers too, since a replay needs the config to keep the agent from them.
    stored: () =>
      Object.keys(routes.transports).length + routes.skipped.size > 0
        ? { config: path, servers: routes.transports }
        : undefined,
  }
}
