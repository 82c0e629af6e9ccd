import { diffText } from "../../services/lib/line-diff.ts"

const LONGEST_DIFF = 20_000
const TOO_UNLIKE = "The two are too unlike to compare line by line.\n"

/** The start of a unified diff, for a report. */
export const textDiff = (before: string, after: string): string =>
  (diffText(before && `${before}\n`, after && `${after}\n`)?.diff ?? TOO_UNLIKE).slice(0, LONGEST_DIFF).toWellFormed()
