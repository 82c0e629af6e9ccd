import { existsSync } from "node:fs"
import { resolve } from "node:path"
import { importPlugin, type PluginModule } from "../../services/lib/plugin-module.ts"
import type { Contributions, Environment, PluginSettings } from "../../spec/plugin.ts"
import { kitFile } from "../package-info.ts"
import { problemsWithContributions, withCli } from "./contributions.ts"
import { badPlugin, type PluginManifest, readPluginManifest } from "./manifest.ts"
import { effectiveSettings } from "./settings.ts"
import { problemWithLoading } from "./trial.ts"

export interface LoadedPlugin extends Required<Contributions> {
  readonly manifest: PluginManifest
  readonly module: PluginModule
}

/** Runs the plugin's code. Throws what is wrong with it. */
export async function loadPlugin(dir: string, stored: PluginSettings, env: Environment): Promise<LoadedPlugin> {
  const manifest = readPluginManifest(dir)
  const main = resolve(dir, manifest.main ?? "index.js")
  if (!existsSync(main)) throw badPlugin(`Its module ${main} is missing.`)
  const module = { main, kit: kitFile(), settings: effectiveSettings(manifest, stored) }
  const problem = await problemWithLoading(module, env)
  if (problem) throw badPlugin(`Cannot load ${main}: ${problem}.`)
  const contributions = await importPlugin(module)
  const problems = problemsWithContributions(manifest, contributions)
  if (problems.length > 0) throw badPlugin(`Cannot use ${main}: ${problems.join("; ")}.`)
  const { adapters = [], retrieval = [], layers = [], providers = [] } = contributions
  return {
    manifest,
    module,
    adapters: adapters.map((adapter) => withCli(adapter, manifest)),
    retrieval,
    layers,
    providers,
  }
}
