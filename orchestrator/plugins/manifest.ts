// plugin.json. orca reads it to learn what a plugin adds, without running any of its code.
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { optional, Struct, String as Text } from "effect/Schema"
import validRange from "semver/ranges/valid.js"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import type { AgentSetup } from "../../spec/plugin.ts"
import { KEBAB_CASE } from "../../spec/plugin-kit/contract.ts"

export const MANIFEST_FILE = "plugin.json"

const satisfying = (problemWith: (text: string) => string | undefined) => Text.check(Schema.makeFilter(problemWith))

function problemWithPattern(source: string): string | undefined {
  try {
    return void new RegExp(source)
  } catch (cause) {
    return messageOf(cause)
  }
}

const Id = satisfying((text) => (KEBAB_CASE.test(text) ? undefined : `"${text}" is not in kebab-case`))
const Ids = optional(Schema.Array(Id))
const Words = optional(Schema.Array(Text))
const Pattern = optional(satisfying(problemWithPattern))

export const SettingValue = Schema.Union([Text, Schema.Finite, Schema.Boolean])

export const Setting = Struct({
  type: Schema.Literals(["string", "number", "boolean"]),
  description: optional(Text),
  default: optional(SettingValue),
  choices: optional(Schema.Array(SettingValue)),
  required: optional(Schema.Boolean),
})
export type Setting = typeof Setting.Type

export const PluginManifest = Struct({
  $schema: optional(Text),
  id: Id,
  description: optional(Text),
  version: optional(Text),
  /** The default is index.js. */
  main: optional(Text),
  adds: Struct({ adapters: Ids, retrieval: Ids, layers: Ids, providers: Ids }),
  /** The agent that its adapters start. */
  cli: optional(
    Struct({
      command: Text,
      versions: optional(satisfying((text) => (validRange(text) ? undefined : `"${text}" is not a version range`))),
      versionArgs: Words,
      versionPattern: Pattern,
      install: optional(Text),
      login: optional(Text),
      loginEnv: Words,
      loginFiles: Words,
      loginArgs: Words,
      models: Words,
      modelsArgs: Words,
      modelsPattern: Pattern,
    }),
  ),
  settings: optional(Schema.Record(Text, Setting)),
})
export type PluginManifest = typeof PluginManifest.Type
export type Kind = keyof PluginManifest["adds"]

export const badPlugin = (message: string): OrcaError => new OrcaError({ reason: "bad-plugin", message })

/** A misspelt key is an error, since what it was meant to add would be left out unnoticed. */
export function readJsonAs<Value>(schema: Schema.Codec<Value>, path: string): Value {
  try {
    const json = JSON.parse(new TextDecoder().decode(readFileSync(path)))
    return Schema.decodeUnknownSync(schema, { onExcessProperty: "error" })(json)
  } catch (cause) {
    throw badPlugin(`${path} cannot be used: ${messageOf(cause).replace(/\s+/g, " ")}`)
  }
}

export function readPluginManifest(dir: string): PluginManifest {
  const path = join(dir, MANIFEST_FILE)
  if (!existsSync(path)) throw badPlugin(`There is no ${MANIFEST_FILE} in ${dir}.`)
  return readJsonAs(PluginManifest, path)
}

export function setupIn(cli: NonNullable<PluginManifest["cli"]>): AgentSetup {
  const { command: _command, versions: _versions, versionPattern, modelsPattern, ...plain } = cli
  return {
    ...plain,
    ...(versionPattern && { versionPattern: new RegExp(versionPattern) }),
    ...(modelsPattern && { modelsPattern: new RegExp(modelsPattern) }),
  }
}
