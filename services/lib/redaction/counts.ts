// redactions.json: how many different values each rule replaced, and never the values.
import { asArray, asNumber, asObject, parseJson } from "../../../spec/json.ts"
import { runPaths } from "../../../spec/layout.ts"
import { readIfPresent, writeAtomically } from "../files.ts"
import { prettyJson } from "../seal.ts"

export type Counts = Readonly<Record<string, number>>

export function writeRedactions(dir: string, counts: Counts): void {
  const rules = Object.entries(counts).map(([rule, count]) => ({ rule, count }))
  writeAtomically(runPaths(dir).redactions, prettyJson({ rules }))
}

/** A run that died has none. */
export function readRedactions(dir: string): Counts {
  const { rules } = asObject(parseJson(new TextDecoder().decode(readIfPresent(runPaths(dir).redactions))))
  return Object.fromEntries(
    asArray(rules)
      .map(asObject)
      .map(({ rule, count }) => [rule, asNumber(count) ?? 0]),
  )
}
