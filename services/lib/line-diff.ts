import { isUtf8 } from "node:buffer"
import { structuredPatch } from "diff"

const TIME_LIMIT_MS = 250
const LARGEST_BYTES = 4 * 1024 * 1024

export interface LineDiff {
  readonly added: number
  readonly removed: number
  /** Unified hunks, with no file header. */
  readonly diff: string
}

const range = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`

/** Undefined when the two are too unlike to compare in time. */
export function diffText(before: string, after: string): LineDiff | undefined {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: TIME_LIMIT_MS })
  if (!patch) return undefined
  const count = (sign: string): number =>
    patch.hunks.reduce((sum, hunk) => sum + hunk.lines.filter((line) => line[0] === sign).length, 0)
  const diff = patch.hunks
    .map(
      (hunk) =>
        `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join("\n")}\n`,
    )
    .join("")
  return { added: count("+"), removed: count("-"), diff }
}

export const isText = (bytes: Buffer): boolean => bytes.length <= LARGEST_BYTES && !bytes.includes(0) && isUtf8(bytes)

export const diffFiles = (before: Buffer, after: Buffer): LineDiff | undefined =>
  isText(before) && isText(after) ? diffText(before.toString(), after.toString()) : undefined
