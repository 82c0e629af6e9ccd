// The user's own settings. They hold keys, so they live outside every project, and only the user can read them.
import { existsSync, realpathSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Schema from "effect/Schema"
import { optional, Struct, String as Text } from "effect/Schema"
import { makePrivateFolder, writeAtomically } from "../../services/lib/files.ts"
import { Rates, WireDialect } from "../../spec/fork.ts"
import { readSettingsFile } from "./settings-file.ts"
import { type User, userFolder } from "./user-folders.ts"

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

export const userConfigPath = (user: User): string => join(userFolder(user, "XDG_CONFIG_HOME"), "config.json")

export const readUserConfig = (user: User): UserConfig => readSettingsFile(userConfigPath(user), UserConfig) ?? {}

/** Replaces the given sections and keeps the others. Returns the file's path. */
export function updateUserConfig(user: User, sections: UserConfig): string {
  const path = userConfigPath(user)
  const config = { ...readUserConfig(user), ...sections }
  makePrivateFolder(dirname(path))
  // People link such files from a folder of their own.
  writeAtomically(existsSync(path) ? realpathSync(path) : path, `${JSON.stringify(config, null, 2)}\n`)
  return path
}
