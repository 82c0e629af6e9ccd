import { setFlagsFromString } from "node:v8"
import type { Hit } from "./hit.ts"

/** On V8's linear-time engine, so that a careless pattern cannot stall the writer. That one has no lookarounds. */
export function compilePattern(source: string): RegExp {
  setFlagsFromString("--enable-experimental-regexp-engine")
  try {
    return new RegExp(source, "gl")
  } catch {
    return new RegExp(source, "g")
  }
}

/** Where a pattern has a group, the first is the secret and the rest is context. */
export function patternHits(text: string, patterns: readonly RegExp[], rule: string): Hit[] {
  const hits: Hit[] = []
  if (patterns.length === 0) return hits
  for (const { 0: whole, 1: secret = whole, index } of patterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
    // The linear engine does not say where a group matched, so each place where it could have is taken.
    for (let at = whole.indexOf(secret); secret !== "" && at >= 0; at = whole.indexOf(secret, at + secret.length)) {
      hits.push({ start: index + at, end: index + at + secret.length, rule, isCertain: true })
    }
  }
  return hits
}

/** A text as it stands, inside JSON, and inside a URL. */
export const spellings = (value: string): string[] => [
  ...new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]),
]

export const literalPatterns = (text: string): RegExp[] =>
  spellings(text).map((spelling) => new RegExp(spelling.replace(/\W/g, "\\$&"), "g"))

/** What a user asked to have scrubbed. The whole of each match goes, groups or not. */
export const scrubHits = (text: string, patterns: readonly RegExp[]): Hit[] =>
  patterns.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ({ 0: whole, index }) => ({
      start: index,
      end: index + whole.length,
      rule: "scrubbed",
    })).filter(({ start, end }) => start < end),
  )
