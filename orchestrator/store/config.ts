// The project's own settings, in orca.config.json at its root.
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { optional, Struct, String as Text } from "effect/Schema"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { Artifacts } from "../../spec/manifest.ts"

export const CONFIG_FILE = "orca.config.json"

function problemWithPattern(source: string): string | undefined {
  try {
    return new RegExp(source).test("") ? `/${source}/ matches empty text` : undefined
  } catch (cause) {
    return messageOf(cause)
  }
}

const Pattern = Text.check(Schema.makeFilter(problemWithPattern))

export const ProjectConfig = Struct({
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
export type ProjectConfig = typeof ProjectConfig.Type

const invalid = (path: string, problem: string): OrcaError =>
  new OrcaError({ reason: "bad-config", message: `${path} cannot be used: ${problem.replace(/\s+/g, " ")}` })

function readJson(path: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(path)))
  } catch (cause) {
    throw invalid(path, messageOf(cause))
  }
}

/** Empty when there is no file. An unknown key is an error, since a misspelt `redact` would let secrets through. */
export function readProjectConfig(root: string): ProjectConfig {
  const path = join(root, CONFIG_FILE)
  if (!existsSync(path)) return {}
  const result = Schema.decodeUnknownResult(ProjectConfig)(readJson(path), { onExcessProperty: "error" })
  if (Result.isFailure(result)) throw invalid(path, result.failure.message)
  return result.success
}
