import { setFlagsFromString } from "node:v8"
import type { Hit } from "./hit.ts"

/** On V8's linear-time engine, so that a careless pattern cannot stall the writer. That one has no lookarounds. */
export function compilePattern(source: string): RegExp {
  setFlagsFromString("--enable-experimental-regexp-engine")
  try {
    return new RegExp(source, "dgl")
  } catch {
    return new RegExp(source, "dg")
  }
}

/** Where a pattern has a group, the first is the secret and the rest is context. */
export function patternHits(text: string, patterns: readonly RegExp[], rule: string): Hit[] {
  return patterns.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ indices = [] }) => {
      const [start = 0, end = 0] = indices[1] ?? indices[0] ?? []
      return { start, end, rule, isCertain: true }
    }).filter(({ start, end }) => start < end),
  )
}
