// Adds, lists and removes the user's plugins.
import { mkdtempSync, rmSync } from "node:fs"
import { basename, join } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { messageOf, misuse } from "../../spec/errors.ts"
import type { PluginSettings } from "../../spec/plugin.ts"
import { KINDS } from "../plugins/contributions.ts"
import { fetchPlugin, sourceOf } from "../plugins/fetch.ts"
import { downloadsFolder, type Installed, readInstalled, writeInstalled } from "../plugins/installed.ts"
import { loadPlugin } from "../plugins/load.ts"
import { badPlugin, type PluginManifest, readPluginManifest } from "../plugins/manifest.ts"
import { typedSettings } from "../plugins/settings.ts"
import type { Project } from "../store/project.ts"
import type { CallOptions } from "./options.ts"

export interface PluginListing {
  readonly id: string
  readonly source: string
  readonly dir: string
  readonly version: string | null
  /** The names of what it adds, under `adapters`, `retrieval`, `layers` and `providers`. */
  readonly adds: Readonly<Record<string, readonly string[] | undefined>>
  readonly settings: PluginSettings
  /** Why it does not load. */
  readonly error: string | null
}

export interface AddPluginOptions extends CallOptions {
  readonly settings?: PluginSettings
}

async function listingOf({ env }: Project, { id, source, dir, settings }: Installed): Promise<PluginListing> {
  try {
    const { manifest, module } = await loadPlugin(dir, settings, env)
    const { version = null, adds } = manifest
    return { id, source, dir, version, adds, settings: module.settings, error: null }
  } catch (cause) {
    return { id, source, dir, version: null, adds: {}, settings, error: messageOf(cause) }
  }
}

export const listPlugins = (project: Project): Promise<PluginListing[]> =>
  Promise.all(readInstalled(project).map((plugin) => listingOf(project, plugin)))

function requireInstalled(project: Project, id: string): Installed {
  const found = readInstalled(project).find((plugin) => plugin.id === id)
  if (!found) throw misuse(`There is no plugin "${id}". \`orca plugin list\` shows those that you have.`)
  return found
}

const allBut = (project: Project, id: string): Installed[] => readInstalled(project).filter((other) => other.id !== id)

function removeDownload(project: Project, download: string | undefined): void {
  if (download) rmSync(join(downloadsFolder(project), download), { recursive: true, force: true })
}

function refuseTakenNames({ adds }: PluginManifest, others: readonly PluginListing[]): void {
  for (const other of others) {
    const [taken] = KINDS.flatMap((kind) => adds[kind]?.filter((name) => other.adds[kind]?.includes(name)) ?? [])
    if (taken) throw misuse(`The plugin ${other.id} already adds "${taken}". Remove it first.`)
  }
}

/** Nothing changes unless the plugin loads. One with the same id is replaced, and its settings are kept. */
async function install(project: Project, place: Omit<Installed, "id" | "settings">, given: PluginSettings) {
  const manifest = readPluginManifest(place.dir)
  const { id } = manifest
  const earlier = readInstalled(project).find((plugin) => plugin.id === id)
  const plugin = { ...place, id, settings: { ...earlier?.settings, ...typedSettings(manifest, given) } }
  const listing = await listingOf(project, plugin)
  if (listing.error) throw badPlugin(`${listing.error} Nothing was changed.`)
  refuseTakenNames(manifest, await Promise.all(allBut(project, id).map((other) => listingOf(project, other))))
  writeInstalled(project, [...allBut(project, id), plugin])
  if (earlier?.download && !`${place.dir}/`.startsWith(`${join(downloadsFolder(project), earlier.download)}/`))
    removeDownload(project, earlier.download)
  return listing
}

export async function addPlugin(
  project: Project,
  text: string,
  { settings = {}, signal, onProgress }: AddPluginOptions,
): Promise<PluginListing> {
  const source = sourceOf(text, project.cwd)
  if (source.kind === "folder") return install(project, { dir: source.dir, source: source.dir }, settings)
  makePrivateFolder(downloadsFolder(project))
  const into = mkdtempSync(join(downloadsFolder(project), "p"))
  try {
    onProgress?.({ message: "Fetching the plugin" })
    const dir = await fetchPlugin(source, into, project, signal)
    const withoutLogin = text.replace(/(?<=:\/\/)[^/@]*@/, "")
    return await install(project, { dir, source: withoutLogin, download: basename(into) }, settings)
  } catch (cause) {
    removeDownload(project, basename(into))
    throw cause
  }
}

export const setPlugin = (project: Project, id: string, settings: PluginSettings): Promise<PluginListing> =>
  install(project, requireInstalled(project, id), settings)

/** A folder of the user's own is left where it is. */
export function removePlugin(project: Project, id: string): { readonly id: string } {
  const { download } = requireInstalled(project, id)
  writeInstalled(project, allBut(project, id))
  removeDownload(project, download)
  return { id }
}
