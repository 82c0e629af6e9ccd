// Follows one line of a file back through the changes of a run.
import { pushTo } from "../../spec/collections.ts"
import type { Blame, Suspect } from "./blame.ts"
import { commandLineOf } from "./commands.ts"
import { REACH } from "./reach.ts"
import { onlyReads, simpleCommands } from "./shell-words.ts"
import { textsIn } from "./texts.ts"

/** The number that a line had before these unified hunks, or undefined if they wrote it. Lines count from 1. */
export function lineBefore(hunks: string, line: number): number | undefined {
  let shift = 0
  for (const hunk of hunks.split(/^(?=@@ )/m)) {
    const [header = "", ...rows] = hunk.split("\n")
    const start = /^@@ -\d+,\d+ \+(\d+),(\d+)/.exec(header)
    let now = Number(start?.[1]) + (start?.[2] === "0" ? 1 : 0)
    if (!start || now > line) break
    let old = now + shift
    const removed = new Map<string, number[]>()
    const added: string[] = []
    for (const row of rows) {
      const [sign, text] = [
        row[0],
        row
          .slice(1)
          .replace(/^\ufeff/, "")
          .trimEnd(),
      ]
      if (sign === " " && now === line) return old
      if (sign === "+" && now <= line) added.push(text)
      if (sign === "-") pushTo(removed, text, old)
      if (sign === " " || sign === "-") old++
      if (sign === " " || sign === "+") now++
    }
    // A line that only moved, or got another line end, is still the work of whoever first wrote it.
    const written = now > line ? added.pop() : undefined
    if (written !== undefined) return removed.get(written)?.[added.filter((text) => text === written).length]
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
    ? Object.entries(input).flatMap(([field, value]) =>
        /^old|path$|^(command|type)$/i.test(field) ? [] : newTexts(value),
      )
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

/** `echo`, `printf` and a here-document write only what the command line holds. */
const writesOnlyItsOwnText = (command: string): boolean =>
  !/[$`%]|\\[^n]/.test(command) &&
  simpleCommands(command).every(
    (part) =>
      onlyReads(part) &&
      (part.outputs.length === 0 || /^(echo|printf)$/.test(part.program) || part.args[0]?.startsWith("<<")),
  )

/** Whether the command holds the line, or a `sed` replacement that is in it. */
const commandSupplies = (command: string, line: string): boolean =>
  command.includes(line) ||
  command.includes("[REDACTED:") ||
  simpleCommands(command).some(({ program, args }) => {
    if (program !== "sed") return args.join(" ").includes(line)
    const replacements = args.map((arg) =>
      /^\d*s\W/.test(arg) ? arg.split(/s(\W)/.exec(arg)?.[1] ?? "/")[2] : undefined,
    )
    return replacements.some((replacement) => replacement && line.includes(replacement))
  })

/**
 * Narrows the blame for a change to one of its lines. Several edits, a person's among them, can fall between two
 * snapshots, and an editing tool answers only for the text that it was given.
 */
export function blameForLine(blame: Blame, text: string): Blame {
  const line = text.trim()
  const commandOf = ({ shell, call }: Suspect): string | undefined =>
    shell?.command.data.command ?? (call && commandLineOf(call))
  const holding = blame.suspects.filter(
    (suspect) =>
      commandSupplies(commandOf(suspect) ?? "", line) ||
      (!suspect.shell &&
        (!commandOf(suspect) || typeof suspect.call?.data.input === "string") &&
        newTexts(suspect.call?.data.input ?? suspect.event.data.content).some((input) => supplies(input, line))),
  )
  if (holding.length > 0) return { ...blame, suspects: holding }
  // A program can write text that it was not given, but then nothing shows that this line is its work.
  const programs = blame.suspects.filter((suspect) => {
    const command = commandOf(suspect)
    return command === undefined ? suspect.call && suspect.reach < REACH.names : !writesOnlyItsOwnText(command)
  })
  const isNewFile = blame.change.data.status === "added"
  return {
    ...blame,
    suspects: isNewFile ? programs : programs.map((suspect) => ({ ...suspect, reach: REACH.possible })),
  }
}
