/** What stands in a trace where a secret was: the rule that found it, and a tag that is stable within the run. */
export const placeholder = (rule: string, tag: string): string => `[REDACTED:${rule}:${tag}]`

export const PLACEHOLDER = /\[REDACTED:[a-z0-9-]+:[0-9a-f]{8}\]/g

export const hasPlaceholder = (text: string): boolean => text.includes("[REDACTED:")

/** Each run tags its placeholders with a key of its own, so two runs' texts are compared without the tags. */
export const untagged = (text: string): string => text.replace(PLACEHOLDER, placeholder("custom", "00000000"))

/** Only these can stand for text with white space in it. Any other would match a longer, different question. */
export const mayHoldSpaces = (rule: string | undefined): boolean =>
  rule === "phrase" || rule === "custom" || rule === "scrubbed"

/** The value that each placeholder in `recorded` has in `live`, when the two are otherwise the same. */
export function fillPlaceholders(recorded: string, live: string): Map<string, string> | undefined {
  const [head = "", ...literals] = recorded.split(PLACEHOLDER)
  if (!live.startsWith(head)) return undefined
  const values = new Map<string, string>()
  let at = head.length
  for (const [index, name] of (recorded.match(PLACEHOLDER) ?? []).entries()) {
    const literal = literals[index] ?? ""
    const end = index === literals.length - 1 ? live.length - literal.length : live.indexOf(literal, at + 1)
    if (end <= at || !live.startsWith(literal, end)) return undefined
    const value = live.slice(at, end)
    if (/\s/.test(value) && !mayHoldSpaces(name.split(":")[1])) return undefined
    values.set(name, value)
    at = end + literal.length
  }
  return at === live.length ? values : undefined
}

export const sameButForSecrets = (recorded: string, live: string): boolean =>
  recorded === live || (hasPlaceholder(recorded) && fillPlaceholders(recorded, live) !== undefined)
