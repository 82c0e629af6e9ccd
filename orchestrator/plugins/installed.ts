// The plugins that the user has added. The list is in their own config folder, so no repository can add to it.
import { existsSync, realpathSync } from "node:fs"
import { dirname, join } from "node:path"
import * as Schema from "effect/Schema"
import { optional, Struct, String as Text } from "effect/Schema"
import { makePrivateFolder, writeAtomically } from "../../services/lib/files.ts"
import type { Project } from "../store/project.ts"
import { userConfigPath } from "../store/user-config.ts"
import { readJsonAs, SettingValue } from "./manifest.ts"

const Installed = Struct({
  id: Text,
  dir: Text,
  /** As the user named it. */
  source: Text,
  /** The folder below `downloadsFolder` that orca fetched it into. Absent for a folder of the user's own. */
  download: optional(Text.check(Schema.isPattern(/^\w+$/))),
  settings: Schema.Record(Text, Schema.UndefinedOr(SettingValue)),
})
export type Installed = typeof Installed.Type

export type User = Pick<Project, "env" | "home">

const listPath = (user: User): string => join(dirname(userConfigPath(user)), "plugins.json")

export const downloadsFolder = (user: User): string => join(dirname(userConfigPath(user)), "plugins")

export const readInstalled = (user: User): readonly Installed[] =>
  existsSync(listPath(user)) ? readJsonAs(Schema.Array(Installed), listPath(user)) : []

export function writeInstalled(user: User, plugins: readonly Installed[]): void {
  const path = listPath(user)
  makePrivateFolder(dirname(path))
  writeAtomically(existsSync(path) ? realpathSync(path) : path, `${JSON.stringify(plugins, null, 2)}\n`)
}
