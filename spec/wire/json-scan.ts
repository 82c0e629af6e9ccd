// Finds where JSON values end without building them.

const QUOTE = 0x22
const BACKSLASH = 0x5c

export type Span = readonly [start: number, end: number]

/** The index after the string that opens at `start`, or -1 when it never closes. */
export function endOfString(source: string | Buffer, start: number): number {
  const isText = typeof source === "string"
  for (let quote = start; ; ) {
    quote = isText ? source.indexOf('"', quote + 1) : source.indexOf(QUOTE, quote + 1)
    if (quote < 0) return -1
    let before = quote - 1
    while ((isText ? source.charCodeAt(before) : source[before]) === BACKSLASH) before--
    if ((quote - before) % 2 === 1) return quote + 1
  }
}

export const charAt = (bytes: Buffer, at: number): string => String.fromCharCode(bytes[at] ?? 0)

export function skipSpace(bytes: Buffer, start: number): number {
  let at = start
  while ((bytes[at] ?? 0xff) <= 0x20) at++
  return at
}

/** The index after the value at `start`, or -1. `onString` is told of each string inside it. */
export function endOfValue(bytes: Buffer, start: number, onString: (span: Span) => void): number {
  let depth = 0
  for (let at = start; at < bytes.length; ) {
    const char = charAt(bytes, at)
    if (char === '"') {
      const end = endOfString(bytes, at)
      if (end < 0) return -1
      onString([at, end])
      at = end
      if (depth === 0) return at
    } else if (char === "{" || char === "[") {
      depth++
      at++
    } else if (depth === 0 && (char === "," || char === "}" || char === "]")) {
      return at
    } else {
      at++
      if ((char === "}" || char === "]") && --depth === 0) return at
    }
  }
  return -1
}
