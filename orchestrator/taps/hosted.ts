// Layers made with `defineLayer`: finds them, and checks them before any process starts.
import { existsSync } from "node:fs"
import { resolve } from "node:path"
import { importDefault } from "../../services/lib/plugin-module.ts"
import type { HostedConfig } from "../../spec/bus.ts"
import { messageOf, misuse } from "../../spec/errors.ts"
import { EVENT_DATA } from "../../spec/events.ts"
import { asObject } from "../../spec/json.ts"
import type { CaptureLayer, PluginSettings } from "../../spec/plugin.ts"
import { kitFile } from "../package-info.ts"

export interface HostedLayer {
  readonly name: string
  readonly captures: string
  /** The file that exports it. Absent for a built-in one, which is a folder of `services/`. */
  readonly module?: string
  /** Present when that file is a plugin's. */
  readonly settings?: PluginSettings
}

export const STRUCTURE: HostedLayer = { name: "structure", captures: "agents, hand-offs or graph nodes" }

export const BUILT_IN_LAYERS = ["orca", "writer", "proxy", "shim", "fswatch", "mcptee", "structure", "layer"]
/** It names a socket, whose path must be short. */
const NAME = /^[a-z][a-z0-9-]{0,19}$/
const EVENT_TYPE = /^[a-z][\w-]*(\.[\w-]+)+$/
/** A layer for another framework may report these too. Replay is built on all the format's other events. */
const SHARED_TYPE = /^(agent|graph)\./

export function problemWithLayer(value: unknown): string | undefined {
  const { name, captures, start, events } = asObject(value)
  if (typeof start !== "function") return "its default export must be what defineLayer returns"
  if (typeof name !== "string" || !NAME.test(name)) return "its name must be in kebab-case, and 20 characters at most"
  if (BUILT_IN_LAYERS.includes(name)) return `the name "${name}" is taken`
  if (typeof captures !== "string") return "it must say what it `captures`"
  for (const [type, describe] of Object.entries(asObject(events))) {
    if (!EVENT_TYPE.test(type)) return `the event type "${type}" must have the form family.name`
    if (type in EVENT_DATA && !SHARED_TYPE.test(type)) return `the event type "${type}" is one of orca's own`
    if (typeof describe !== "function") return `the event "${type}" needs a function that describes it`
  }
  return undefined
}

export function hostedLayer(layer: unknown, module: string): HostedLayer {
  const problem = problemWithLayer(layer)
  if (problem) throw misuse(`${module} is not a layer: ${problem}.`)
  const { name, captures } = layer as CaptureLayer
  return { name, captures, module }
}

export async function loadLayers(paths: readonly string[], cwd: string): Promise<HostedLayer[]> {
  const layers = new Map<string, HostedLayer>()
  for (const module of new Set(paths.map((path) => resolve(cwd, path)))) {
    if (!existsSync(module)) throw misuse(`There is no layer at ${module}.`)
    const exported = await importDefault(module, kitFile()).catch((cause) => {
      throw misuse(`Cannot load the layer ${module}: ${messageOf(cause)}`)
    })
    const layer = hostedLayer(exported, module)
    if (layers.has(layer.name)) throw misuse(`Two layers are named "${layer.name}".`)
    layers.set(layer.name, layer)
  }
  return [...layers.values()]
}

/** The folder of `services/` that runs it. */
export const programOf = ({ name, module }: HostedLayer): string => (module ? "layer" : name)

export const hostedConfig = ({ module, settings }: HostedLayer, context: HostedConfig["context"]): HostedConfig => ({
  module,
  kit: kitFile(),
  settings,
  context,
})
