// The user's own settings. They hold keys, so they live outside every project, and only the user can read them.
import { existsSync, readFileSync, realpathSync } from "node:fs"
import { dirname, isAbsolute, join } from "node:path"
import * as Schema from "effect/Schema"
import { optional, Struct, String as Text } from "effect/Schema"
import { makePrivateFolder, writeAtomically } from "../../services/lib/files.ts"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { Rates, WireDialect } from "../../spec/fork.ts"
import type { Project } from "./project.ts"

export { Rates }

/** A server that offers models to forks. */
export const Gateway = Struct({
  url: Text.check(Schema.isPattern(/^https?:\/\/[^\s/]/)),
  /** The default is `chat`. */
  dialect: optional(WireDialect),
  key: optional(Text),
  /** The variable that holds the key, in place of `key`. */
  keyEnv: optional(Text),
  /** The models that it listed when it was set up. */
  serves: optional(Schema.Array(Schema.Trim)),
})
export type Gateway = typeof Gateway.Type

/** An `orca serve`, which keeps runs. */
export const Remote = Struct({ url: optional(Text), key: optional(Text), keyEnv: optional(Text) })
export type Remote = typeof Remote.Type

export const UserConfig = Struct({
  remote: optional(Remote),
  gateway: optional(Gateway),
  /** What `orca compare` compares when it is given no models. */
  models: optional(Schema.Array(Schema.Trim)),
  /** By model id. These win over the built-in table. */
  prices: optional(Schema.Record(Text, Rates)),
})
export type UserConfig = typeof UserConfig.Type

type User = Pick<Project, "env" | "home">

export function userConfigPath({ env, home }: User): string {
  const base = env.XDG_CONFIG_HOME
  return join(base && isAbsolute(base) ? base : join(home, ".config"), "orca", "config.json")
}

/** A misspelt key is an error: to ignore it would send a call elsewhere, or price it otherwise, than the user meant. */
const decode = Schema.decodeUnknownSync(UserConfig, { onExcessProperty: "error" })

export function readUserConfig(user: User): UserConfig {
  const path = userConfigPath(user)
  if (!existsSync(path)) return {}
  try {
    return decode(JSON.parse(new TextDecoder().decode(readFileSync(path))))
  } catch (cause) {
    const problem = messageOf(cause).replace(/\s+/g, " ")
    throw new OrcaError({ reason: "bad-config", message: `Cannot use ${path}: ${problem}. Mend it or remove it.` })
  }
}

/** Replaces the given sections and keeps the others. Returns the file's path. */
export function updateUserConfig(user: User, sections: UserConfig): string {
  const path = userConfigPath(user)
  const config = { ...readUserConfig(user), ...sections }
  makePrivateFolder(dirname(path))
  // People link such files from a folder of their own.
  writeAtomically(existsSync(path) ? realpathSync(path) : path, `${JSON.stringify(config, null, 2)}\n`)
  return path
}
