// Follows one line of a file back through the changes of a run.
import type { Blame } from "./blame.ts"
import { commandLineOf } from "./commands.ts"
import { textsIn } from "./links.ts"
import { REACH } from "./reach.ts"

/** The number that a line had before these unified hunks, or undefined if they wrote it. Lines count from 1. */
export function lineBefore(hunks: string, line: number): number | undefined {
  let shift = 0
  for (const hunk of hunks.split(/^(?=@@ )/m)) {
    const [header = "", ...rows] = hunk.split("\n")
    const start = /^@@ -\d+,\d+ \+(\d+),(\d+)/.exec(header)
    let now = Number(start?.[1]) + (start?.[2] === "0" ? 1 : 0)
    if (!start || now > line) break
    let old = now + shift
    const removed = new Map<string, number>()
    let written: string | undefined
    for (const row of rows) {
      const [sign, text] = [row[0], row.slice(1).trimEnd()]
      if (sign === " " && now === line) return old
      if (sign === "+" && now === line) written = text
      if (sign === "-") removed.set(text, old)
      if (sign === " " || sign === "-") old++
      if (sign === " " || sign === "+") now++
    }
    // A line that only moved, or gained a line end, is still the work of whoever first wrote it.
    if (written !== undefined) return removed.get(written)
    shift = old - now
  }
  return line + shift
}

export interface LinePlace {
  readonly path: string
  readonly line: number
}

/** Ends at the change that wrote the line, or at the place that the line had when the run began. */
export function traceLine(
  blames: readonly Blame[],
  end: LinePlace,
  hunksOf: (blame: Blame) => string | undefined,
): { readonly writtenBy: Blame } | LinePlace {
  let { path, line } = end
  for (const blame of blames.toReversed()) {
    if (blame.change.data.path !== path || blame.change.data.status === "deleted") continue
    const source = movedFrom(blames, blame)
    if (source) path = source.change.data.path
    else {
      const hunks = hunksOf(blame)
      const earlier = hunks === undefined ? undefined : lineBefore(hunks, line)
      if (earlier === undefined) return { writtenBy: blame }
      line = earlier
    }
  }
  return { path, line }
}

const isMove = (from: Blame, to: Blame): boolean =>
  from.after === to.after &&
  from.change.data.status === "deleted" &&
  to.change.data.status === "added" &&
  from.change.data.before === to.change.data.after

const movedFrom = (blames: readonly Blame[], to: Blame): Blame | undefined =>
  to.change.data.status === "added" ? blames.find((from) => isMove(from, to)) : undefined

export const movedTo = (blames: readonly Blame[], from: Blame): Blame | undefined =>
  from.change.data.status === "deleted" ? blames.find((to) => isMove(from, to)) : undefined

/** What an editing tool was given to write, without the path and the text that it replaces. */
const newTexts = (input: unknown): string[] =>
  typeof input === "object" && input !== null
    ? Object.entries(input).flatMap(([field, value]) => (/^old|path$|^command$/i.test(field) ? [] : newTexts(value)))
    : textsIn(input)

/** An edit may give only the end of its first line and the start of its last. One that gives nothing cuts text out. */
function supplies(input: string, line: string): boolean {
  const pieces = input.split(/\n|\\n/).map((piece) => piece.trim())
  if (input.includes(line) || input.includes(JSON.stringify(line).slice(1, -1)) || input.includes("[REDACTED:"))
    return true
  if (pieces.length === 1) return line.includes(pieces[0] ?? "")
  const [first, last] = [pieces[0], pieces.at(-1)]
  return Boolean((first && line.endsWith(first)) || (last && line.startsWith(last)))
}

/**
 * Narrows the blame for a change to one of its lines. Several edits, a person's among them, can fall between two
 * snapshots, and an editing tool answers only for the text that it was given.
 */
export function blameForLine(blame: Blame, text: string): Blame {
  const line = text.trim()
  const holding = blame.suspects.filter(({ call, shell }) =>
    shell
      ? shell.command.data.command.includes(line)
      : newTexts(call?.data.input).some((input) => supplies(input, line)),
  )
  if (holding.length > 0) return { ...blame, suspects: holding }
  // A program can write text that its command line does not hold.
  const programs = blame.suspects.filter(
    ({ call, shell, reach }) => shell || reach < REACH.names || (call && commandLineOf(call)),
  )
  return { ...blame, suspects: programs }
}
