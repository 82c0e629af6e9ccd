// What the user's plugins add to one operation. A plugin's code is loaded only when its plugin.json says that it is needed.
import { basename } from "node:path"
import { messageOf } from "../../spec/errors.ts"
import { perObject } from "../../spec/json.ts"
import type { Adapter, MatchRules, Provider } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { type Choice, chooseAdapter } from "../adapters/choose.ts"
import { ADAPTERS, adapterNamed, requireAdapter } from "../adapters/registry.ts"
import type { Project } from "../store/project.ts"
import type { HostedLayer } from "../taps/hosted.ts"
import { type Installed, readInstalled } from "./installed.ts"
import type { LoadedPlugin } from "./load.ts"
import { badPlugin, type Kind, type PluginManifest, readPluginManifest } from "./manifest.ts"

type Wanted = (manifest: PluginManifest) => unknown

const adding =
  (kind: Kind, name?: string): Wanted =>
  ({ adds }) =>
    name === undefined ? adds[kind]?.length : adds[kind]?.includes(name)

class Catalogue {
  readonly #entries: readonly (Installed & { manifest: PluginManifest })[]
  readonly #loading = new Map<string, Promise<LoadedPlugin>>()
  readonly #reported = new Set<string>()

  constructor(private readonly project: Project) {
    this.#entries = this.#orLeftOut("Every plugin", () => readInstalled(project)).flatMap((entry) =>
      this.#orLeftOut(`The plugin ${entry.id}`, () => [{ ...entry, manifest: readPluginManifest(entry.dir) }]),
    )
  }

  /** The adapter of that name, or else the one that suits the command or the project. */
  async choose(name: string | undefined, args: readonly string[]): Promise<Choice> {
    if (name) return { adapter: await this.adapter(name), args }
    const program = args[0]?.startsWith("-") === false ? basename(args[0]) : undefined
    // Without a `cli`, only its code says which commands an adapter suits.
    const maySuit: Wanted = (manifest) =>
      adding("adapters")(manifest) && (!program || (manifest.cli?.command ?? program) === program)
    const choice = await chooseAdapter(undefined, args, this.project, await this.adapters(maySuit))
    return { ...choice, adapter: await this.#withRetrieval(choice.adapter) }
  }

  async adapter(name: string): Promise<Adapter> {
    const owner = adapterNamed(name) ? undefined : await this.#owner("adapters", name.toLowerCase())
    const known = adapterNamed(name, owner?.adapters) ?? requireAdapter(name, await this.adapters())
    return this.#withRetrieval(known)
  }

  /** For reading a run, which works without its plugin too. */
  async rules(name: string): Promise<MatchRules> {
    return adapterNamed(name, await this.adapters(adding("adapters", name)))?.rules ?? {}
  }

  /** The built-in ones come first, so that no plugin takes a name or a command from them. */
  async adapters(wanted = adding("adapters")): Promise<Adapter[]> {
    return [...ADAPTERS, ...(await this.#working(wanted)).flatMap(({ adapters }) => adapters)]
  }

  /** A replay or a fork runs only those that its recording had. */
  async layers(recorded?: Run): Promise<HostedLayer[]> {
    const isWanted = (name: string): boolean => recorded?.manifest.layers.includes(name) ?? true
    const plugins = await this.#working(({ adds }) => adds.layers?.some(isWanted))
    return plugins.flatMap(({ layers, module }) =>
      layers
        .filter(({ name }) => isWanted(name))
        .map(({ name, captures }) => ({ name, captures, module: module.main, settings: module.settings })),
    )
  }

  async providers(): Promise<Provider[]> {
    return (await this.#working(adding("providers"))).flatMap(({ providers }) => providers)
  }

  async provider(id: string): Promise<Provider | undefined> {
    return (await this.#owner("providers", id))?.providers.find((provider) => provider.id === id)
  }

  async #withRetrieval(adapter: Adapter): Promise<Adapter> {
    const added = (await this.#working(adding("retrieval"))).flatMap(({ retrieval }) => retrieval)
    const retrieval = [...(adapter.rules?.retrieval ?? []), ...added]
    return added.length === 0 ? adapter : { ...adapter, rules: { ...adapter.rules, retrieval } }
  }

  /** The user asked for this by name, so nothing else may stand in for it. */
  async #owner(kind: Kind, name: string): Promise<LoadedPlugin | undefined> {
    const entry = this.#entries.find(({ manifest }) => adding(kind, name)(manifest))
    if (!entry) return undefined
    return this.#load(entry).catch((cause) => {
      throw badPlugin(`${name} comes from the plugin ${entry.id}, which is broken. ${messageOf(cause)}`)
    })
  }

  async #working(wanted: Wanted): Promise<LoadedPlugin[]> {
    const loads = this.#entries
      .filter(({ manifest }) => wanted(manifest))
      .map((entry) => this.#load(entry).catch((cause) => this.#leaveOut(`The plugin ${entry.id}`, cause)))
    return (await Promise.all(loads)).flat()
  }

  #load({ id, dir, settings }: Installed): Promise<LoadedPlugin> {
    const loading =
      this.#loading.get(id) ?? import("./load.ts").then(({ loadPlugin }) => loadPlugin(dir, settings, this.project.env))
    this.#loading.set(id, loading)
    return loading
  }

  #orLeftOut<Item>(subject: string, read: () => readonly Item[]): readonly Item[] {
    try {
      return read()
    } catch (cause) {
      return this.#leaveOut(subject, cause)
    }
  }

  #leaveOut(subject: string, cause: unknown): [] {
    if (!this.#reported.has(subject)) this.project.onNotice?.(`${subject} is left out. ${messageOf(cause)}`)
    this.#reported.add(subject)
    return []
  }
}

export const pluginsOf = perObject((project: Project) => new Catalogue(project))
