/** A stretch of text that a rule takes for a secret. */
export interface Hit {
  readonly start: number
  readonly end: number
  /** In kebab-case. It appears in placeholders and in redactions.json. */
  readonly rule: string
  /** A secret wherever it turns up. Any other hit is one only if it came from the user's side. */
  readonly isCertain?: boolean
}

export type Stretch = Pick<Hit, "start" | "end">

/**
 * For a global pattern that never matches empty text. `matchAll` copies its pattern on each call, which for a large
 * pattern and a short text costs many times the search.
 */
export function matchesIn(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}

export const inOrder = <Item extends Stretch>(hits: Item[]): Item[] =>
  hits.sort((a, b) => a.start - b.start || b.end - a.end)

/** Both lists are in order, and the stretches do not overlap each other. */
export function outside<Item extends Stretch>(hits: readonly Item[], stretches: readonly Stretch[]): Item[] {
  let next = 0
  return hits.filter((hit) => {
    while ((stretches[next]?.end ?? Infinity) <= hit.start) next++
    return hit.start < (stretches[next]?.start ?? Infinity)
  })
}

/** A copy to keep, since a slice would keep alive the whole text that it was cut from. */
export const detached = (text: string): string => structuredClone(text)
