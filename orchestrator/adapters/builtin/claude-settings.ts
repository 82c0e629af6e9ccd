import { existsSync, readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import {
  asObject,
  type Environment,
  type JsonObject,
  type LaunchContext,
  misuse,
  parseJson,
  takeFlag,
} from "../../../spec/plugin.ts"

interface ClaudeSettings {
  /** The user's arguments without `--settings`. */
  readonly args: readonly string[]
  /** What their `--settings` held. Only the last such flag counts, so ours must carry it. */
  readonly given: JsonObject
  /** The environment as Claude Code will see it: its settings files win over variables. */
  readonly env: Environment
  /** Each settings file, and then `given`. */
  readonly layers: readonly JsonObject[]
}

export const readJson = (path: string): unknown =>
  existsSync(path) ? parseJson(new TextDecoder().decode(readFileSync(path))) : undefined

type Invocation = Pick<LaunchContext, "args" | "cwd" | "root" | "home" | "env">

function takeSettingsFlag({ args, cwd }: Invocation): Pick<ClaudeSettings, "args" | "given"> {
  const { values, rest } = takeFlag(args, "--settings")
  const value = values.at(-1)
  const given = value === undefined ? {} : (parseJson(value) ?? readJson(resolve(cwd, value)))
  if (given === undefined)
    throw misuse("Claude Code's --settings takes JSON, or the path of a JSON file, and was given neither.")
  return { args: rest, given: asObject(given) }
}

export const configFolder = ({ env, home }: Pick<LaunchContext, "env" | "home">): string =>
  env.CLAUDE_CONFIG_DIR || join(home, ".claude")

export function readClaudeSettings(context: Invocation): ClaudeSettings {
  const { args, given } = takeSettingsFlag(context)
  const weakestFirst = [
    join(context.env.CLAUDE_CONFIG_DIR || context.home, ".claude.json"),
    join(configFolder(context), "settings.json"),
    join(context.cwd, ".claude", "settings.json"),
    join(context.root, ".claude", "settings.local.json"),
    join(context.cwd, ".claude", "settings.local.json"),
  ]
  const layers = [...weakestFirst.map(readJson), given].map(asObject)
  return { args, given, layers, env: Object.assign({}, context.env, ...layers.map(({ env }) => asObject(env))) }
}
