// Holds what a plugin's module exports against what its plugin.json declares. No I/O here.
import { asArray, asObject } from "../../spec/json.ts"
import type { Adapter, Contributions } from "../../spec/plugin.ts"
import { adapterNamed } from "../adapters/registry.ts"
import { MAKERS, PRESETS } from "../models/providers.ts"
import { problemWithLayer } from "../taps/hosted.ts"
import { type Kind, MANIFEST_FILE, type PluginManifest, setupIn } from "./manifest.ts"

export const KINDS: readonly Kind[] = ["adapters", "retrieval", "layers", "providers"]

const lacking = (item: unknown, ...methods: string[]): string | undefined =>
  methods.filter((name) => typeof asObject(item)[name] !== "function").map((name) => `it has no ${name} function`)[0]

const takenByOrca = (isTaken: unknown): string | undefined => (isTaken ? "orca has one of that name" : undefined)

const PROBLEMS: Readonly<Record<Kind, (item: unknown, name: string) => string | undefined>> = {
  adapters: (item, name) => takenByOrca(adapterNamed(name)) ?? lacking(item, "prepare"),
  retrieval: (item) => (asObject(item).path instanceof RegExp ? undefined : "its path must be a regular expression"),
  layers: problemWithLayer,
  providers: (item, name) =>
    takenByOrca([...MAKERS, ...PRESETS].some(({ id, aliases = [] }) => [id, ...aliases].includes(name))) ??
    lacking(item, "models", "invoke", "price"),
}

function problemsWithKind(kind: Kind, { adds }: PluginManifest, contributions: Contributions): string[] {
  const items = new Map(
    asArray(contributions[kind]).map((item) => [String(asObject(item).id ?? asObject(item).name), item]),
  )
  const declared = adds[kind] ?? []
  const missing = declared.filter((name) => !items.has(name))
  return [
    ...missing.map((name) => `${MANIFEST_FILE} lists "${name}" under ${kind}, and the module does not export it`),
    ...[...items].flatMap(([name, item]) => {
      const problem = declared.includes(name) ? PROBLEMS[kind](item, name) : `${MANIFEST_FILE} does not list it`
      return problem ? [`"${name}" under ${kind}: ${problem}`] : []
    }),
  ]
}

export const problemsWithContributions = (manifest: PluginManifest, contributions: Contributions): string[] =>
  KINDS.flatMap((kind) => problemsWithKind(kind, manifest, contributions))

/** plugin.json's `cli` fills in what the adapter leaves out. */
export const withCli = (adapter: Adapter, { cli }: PluginManifest): Adapter =>
  cli
    ? { binary: cli.command, versions: cli.versions, ...adapter, setup: { ...setupIn(cli), ...adapter.setup } }
    : adapter
