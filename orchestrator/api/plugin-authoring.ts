// Makes and checks a plugin that the user is writing.
import { execFile } from "node:child_process"
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { resolverFlag } from "../../services/lib/plugin-module.ts"
import { messageOf, misuse } from "../../spec/errors.ts"
import { type ContractResult, checkAdapterContract, type PluginSettings, scaffoldAdapter } from "../../spec/plugin.ts"
import { adapterNamed } from "../adapters/registry.ts"
import { kitFile } from "../package-info.ts"
import { readInstalled } from "../plugins/installed.ts"
import { loadPlugin } from "../plugins/load.ts"
import { MANIFEST_FILE, readPluginManifest } from "../plugins/manifest.ts"
import { offerOf } from "../plugins/provider-offer.ts"
import { typedSettings } from "../plugins/settings.ts"
import type { Project } from "../store/project.ts"
import type { CallOptions } from "./options.ts"

export interface NewPluginOptions {
  /** The default is a folder named after the id. */
  readonly dir?: string
  /** The agent's executable. The default is the id. */
  readonly command?: string
}

export interface NewPluginResult {
  readonly id: string
  readonly dir: string
  readonly files: readonly string[]
}

export interface PluginCheck {
  readonly ok: boolean
  readonly dir: string
  /** What is wrong with its plugin.json, its module or its providers. */
  readonly problems: readonly string[]
  readonly adapters: readonly ContractResult[]
}

export interface PluginTestResult {
  readonly ok: boolean
  readonly output: string
}

export function newPlugin({ cwd }: Project, id: string, options: NewPluginOptions): NewPluginResult {
  const files = scaffoldAdapter(id, options)
  if (adapterNamed(id)) throw misuse(`orca already has an adapter named ${id}. Choose another id.`)
  const dir = resolve(cwd, options.dir ?? id)
  if (existsSync(dir) && readdirSync(dir).length > 0) throw misuse(`${dir} is not empty. Name another with --dir.`)
  mkdirSync(dir, { recursive: true })
  for (const [name, content] of Object.entries(files)) writeFileSync(join(dir, name), content)
  return { id, dir, files: Object.keys(files) }
}

/** `name` is a folder, or the id of a plugin that was added. */
function locate(project: Project, name: string): { dir: string; settings: PluginSettings } {
  const dir = resolve(project.cwd, name)
  const isFolder = existsSync(join(dir, MANIFEST_FILE))
  const added = readInstalled(project).find((plugin) => (isFolder ? plugin.dir === dir : plugin.id === name))
  if (!added && !isFolder) throw misuse(`There is no ${MANIFEST_FILE} in ${dir}, and no plugin of that name.`)
  return added ?? { dir, settings: {} }
}

export async function checkPlugin(project: Project, name = ".", given: PluginSettings = {}): Promise<PluginCheck> {
  const { dir, settings } = locate(project, name)
  try {
    const plugin = await loadPlugin(dir, { ...settings, ...typedSettings(readPluginManifest(dir), given) }, project.env)
    const adapters = await Promise.all(plugin.adapters.map(checkAdapterContract))
    const offers = await Promise.allSettled(plugin.providers.map(offerOf))
    const problems = offers.flatMap((offer) => (offer.status === "rejected" ? [messageOf(offer.reason)] : []))
    return { ok: problems.length === 0 && adapters.every(({ ok }) => ok), dir, problems, adapters }
  } catch (cause) {
    return { ok: false, dir, problems: [messageOf(cause)], adapters: [] }
  }
}

export function testPlugin(project: Project, name = ".", { signal }: CallOptions = {}): Promise<PluginTestResult> {
  const args = [resolverFlag(kitFile()), "--test", "--test-reporter=spec"]
  const options = { cwd: locate(project, name).dir, env: project.env, signal, maxBuffer: Number.POSITIVE_INFINITY }
  return new Promise((done) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => done({ ok: !error, output: stdout + stderr }))
  })
}
