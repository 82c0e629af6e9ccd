// Imports a plugin's or a layer's module. Wherever it lies, its `orcareplay/plugin` is the running orca's.
import { register } from "node:module"
import { pathToFileURL } from "node:url"
import type { Contributions, Plugin, PluginSettings } from "../../spec/plugin.ts"

export interface PluginModule {
  readonly main: string
  /** The file of `orcareplay/plugin`. */
  readonly kit: string
  readonly settings: PluginSettings
}

const asModule = (source: string): string => `data:text/javascript,${encodeURIComponent(source)}`

const resolverOf = (kit: string): string =>
  asModule(`export const resolve = (specifier, context, next) =>
    next(specifier === "orcareplay/plugin" ? ${JSON.stringify(pathToFileURL(kit).href)} : specifier, context)`)

/** The flag that makes another Node process resolve the import in the same way. */
export const resolverFlag = (kit: string): string =>
  `--import=${asModule(`import { register } from "node:module"; register(${JSON.stringify(resolverOf(kit))})`)}`

let isRegistered = false

export async function importDefault<Exported>(file: string, kit: string): Promise<Exported> {
  if (!isRegistered) register(resolverOf(kit))
  isRegistered = true
  return (await import(pathToFileURL(file).href)).default
}

export async function importPlugin({ main, kit, settings }: PluginModule): Promise<Contributions> {
  const plugin = await importDefault<Plugin | undefined>(main, kit)
  const contributions = typeof plugin === "function" ? await plugin(settings) : plugin
  if (typeof contributions === "object" && contributions) return contributions
  throw new Error("its default export must be what definePlugin returns")
}
