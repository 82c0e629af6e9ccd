// What the user asked of the optional layers, checked, and completed from the recording when there is one.

import { existsSync } from "node:fs"
import { resolve } from "node:path"
import { misuse } from "../../spec/errors.ts"
import type { McpTurn } from "../../spec/mcp.ts"
import type { Adapter } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { chooseHosts } from "../../spec/tls.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { mcpTurnsOf } from "../projections/mcp.ts"
import type { Project } from "../store/project.ts"
import { type HostedLayer, loadLayers, STRUCTURE } from "./hosted.ts"

export interface TapOptions {
  /** Set to false to leave MCP servers alone. With `live`, a replay or fork runs them and not their recording. */
  readonly mcp?: boolean | "live"
  /** A JSON file of MCP servers, under `mcpServers`. The agent is given a rewritten copy. */
  readonly mcpConfig?: string
  /** Decrypt the agent's HTTPS calls to model hosts. A replay or fork does as its recording did. */
  readonly tlsIntercept?: boolean
  /** `a,*.b` replaces the list of hosts to decrypt, and `+c` adds to it. */
  readonly tlsHosts?: string
  /** Set to false to record no agents, hand-offs or graph nodes. */
  readonly structure?: boolean
  /** The paths of modules that export a layer made with `defineLayer`. */
  readonly layers?: readonly string[]
}

export interface TapChoices {
  /** `turns` is the recording to answer from. */
  readonly mcp?: { readonly config?: string; readonly turns?: readonly McpTurn[] }
  readonly tlsHosts?: readonly string[]
  readonly hosted: readonly HostedLayer[]
}

export function chooseMcp({ mcp, mcpConfig }: TapOptions, cwd: string, recorded?: Run): TapChoices["mcp"] {
  if (mcp === false && mcpConfig) throw misuse("Choose one of --no-mcp and --mcp-config.")
  if (mcp === false) return undefined
  const config = mcpConfig && resolve(cwd, mcpConfig)
  if (config && !existsSync(config)) throw misuse(`There is no MCP config at ${config}.`)
  return { config, turns: recorded && mcp !== "live" ? mcpTurnsOf(recorded.events) : undefined }
}

export function chooseTls({ tlsIntercept, tlsHosts }: TapOptions, recorded?: Run): TapChoices["tlsHosts"] {
  const before = recorded?.manifest.tlsHosts
  if (tlsIntercept ?? before) return chooseHosts(tlsHosts, before)
  if (tlsHosts !== undefined) throw misuse("--tls-hosts needs --tls-intercept.")
  return undefined
}

export async function chooseTaps(
  options: TapOptions,
  adapter: Adapter,
  project: Project,
  recorded?: Run,
): Promise<TapChoices> {
  const { cwd } = project
  const given = await loadLayers(options.layers ?? [], cwd)
  const added = (await pluginsOf(project).layers(recorded)).filter(({ name }) =>
    given.every((layer) => layer.name !== name),
  )
  // A known agent uses none of the frameworks, and the hooks would only show up in the commands that it runs.
  const hasStructure =
    options.structure !== false && (recorded?.manifest.layers.includes(STRUCTURE.name) ?? !adapter.binary)
  return {
    mcp: chooseMcp(options, cwd, recorded),
    tlsHosts: chooseTls(options, recorded),
    hosted: [...(hasStructure ? [STRUCTURE] : []), ...added, ...given],
  }
}
