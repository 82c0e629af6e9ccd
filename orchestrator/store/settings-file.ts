import { existsSync, readFileSync } from "node:fs"
import * as Schema from "effect/Schema"
import { messageOf, OrcaError } from "../../spec/errors.ts"

/**
 * Undefined when there is no file. An unknown key is an error: a misspelt one would let secrets through, or send a call
 * elsewhere than the user meant.
 */
export function readSettingsFile<Value>(path: string, schema: Schema.Codec<Value, unknown>): Value | undefined {
  if (!existsSync(path)) return undefined
  try {
    const json = JSON.parse(new TextDecoder().decode(readFileSync(path)))
    return Schema.decodeUnknownSync(schema)(json, { onExcessProperty: "error" })
  } catch (cause) {
    const problem = messageOf(cause).replace(/\s+/g, " ")
    throw new OrcaError({ reason: "bad-config", message: `Cannot use ${path}: ${problem}. Mend it or remove it.` })
  }
}
