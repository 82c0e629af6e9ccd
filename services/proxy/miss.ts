import type { TapeEntry } from "../../spec/tape.ts"

export interface MissFacts {
  readonly asked: string
  /** An entry that fits, and has been served already. */
  readonly spent?: TapeEntry
  /** The unused entries at this point of the conversation. */
  readonly siblings: readonly TapeEntry[]
  /** The first unused entry of all. */
  readonly next?: TapeEntry
}

function sharedLength(a: string, b: string): number {
  let length = 0
  while (length < a.length && a[length] === b[length]) length++
  return length
}

/** Whole words only: half of a secret would not be recognised and redacted. */
function excerpt(text: string, at: number): string {
  const start = text.lastIndexOf(" ", Math.max(at - 30, 0)) + 1
  const end = text.indexOf(" ", at + 50)
  const words = text.slice(at < 30 ? 0 : start, end < 0 ? undefined : end)
  return words.length > 2000 ? `${words.length} characters without a break` : JSON.stringify(words)
}

/** Says what came, what was expected, and where the two part. */
export function explainMiss({ asked, spent, siblings, next }: MissFacts): { nearest?: TapeEntry; miss: string } {
  if (spent)
    return { nearest: spent, miss: `it repeats recorded request ${spent.seq}, whose answer has been served already.` }
  const nearest = siblings.reduce<TapeEntry | undefined>(
    (best, entry) => (best && sharedLength(best.asked, asked) >= sharedLength(entry.asked, asked) ? best : entry),
    undefined,
  )
  if (nearest) {
    const at = sharedLength(nearest.asked, asked)
    return {
      nearest,
      miss: `recorded request ${nearest.seq} asked ${excerpt(nearest.asked, at)}, and this one asks ${excerpt(asked, at)}.`,
    }
  }
  const expected = next ? `The next recorded request is ${next.seq}.` : "Every recorded request has been served."
  return {
    nearest: next,
    miss: `the recording has no request at this point of the conversation (it asks ${excerpt(asked, 0)}). ${expected}`,
  }
}
