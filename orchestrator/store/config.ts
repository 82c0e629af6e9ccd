// The project's own settings, in orca.config.json at its root.
import { join } from "node:path"
import * as Schema from "effect/Schema"
import { optional, Struct, String as Text } from "effect/Schema"
import { messageOf } from "../../spec/errors.ts"
import { Artifacts } from "../../spec/manifest.ts"
import { readSettingsFile } from "./settings-file.ts"

const CONFIG_FILE = "orca.config.json"

function problemWithPattern(source: string): string | undefined {
  try {
    return new RegExp(source).test("") ? `/${source}/ matches empty text` : undefined
  } catch (cause) {
    return messageOf(cause)
  }
}

const Pattern = Text.check(Schema.makeFilter(problemWithPattern))

const ProjectConfig = Struct({
  $schema: optional(Text),
  /** Adds to what the adapter declares. */
  artifacts: optional(Artifacts),
  redact: optional(
    Struct({
      /** Regular expressions for the project's own secrets. Where one has a group, the first is the secret. */
      patterns: optional(Schema.Array(Pattern)),
      /** Exact values that look like secrets and are not. */
      allow: optional(Schema.Array(Text)),
    }),
  ),
})
type ProjectConfig = typeof ProjectConfig.Type

export const readProjectConfig = (root: string): ProjectConfig =>
  readSettingsFile(join(root, CONFIG_FILE), ProjectConfig) ?? {}
