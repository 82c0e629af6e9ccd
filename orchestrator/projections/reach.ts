// Whether a command line or a tool call could have changed a given file, judged by its text alone.
import { posix } from "node:path"
import { asObject, asString } from "../../spec/json.ts"
import { commandLineOf } from "./commands.ts"
import type { ToolCall } from "./links.ts"
import { changesNothing, onlyReads, type SimpleCommand, simpleCommands } from "./shell-words.ts"
import { textsIn } from "./texts.ts"

/** In rising order. `possible` is a program that could do anything; `covers` names a folder or pattern that fits. */
export const REACH = { none: 0, possible: 1, covers: 2, names: 3 } as const
export type Reach = (typeof REACH)[keyof typeof REACH]

export interface Target {
  /** The project's top folder at the time of the recording, and the file's path from there. */
  readonly root: string
  readonly path: string
  readonly isDeleted: boolean
  /** Where the command or tool began, if that is known. */
  readonly cwd?: string
}

const strongest = (reaches: readonly Reach[]): Reach => reaches.reduce((a, b) => Math.max(a, b) as Reach, REACH.none)

/** Matches one path segment against one with `*` and `?`, in time that a hostile pattern cannot blow up. */
function fitsSegment(pattern: string, name: string): boolean {
  if (!/[*?]/.test(pattern)) return pattern === name
  const [head = "", ...pieces] = pattern.split(/[*?]+/)
  const tail = pieces.pop() ?? ""
  if (!name.startsWith(head) || !name.endsWith(tail)) return false
  return pieces.every((piece) => name.includes(piece))
}

const NAMELESS = new Set(["", ".", "..", "**"])

const segmentsOf = (path: string): string[] =>
  (path.includes("..") ? posix.normalize(path) : path).split("/").filter((segment) => !NAMELESS.has(segment))

/** With no known folder to start from, a relative word counts wherever it fits in the path. */
function wordReach(word: string, { root, path, cwd }: Target): Reach {
  const segments = segmentsOf(`${root}/${path}`)
  if (/[$~{[]/.test(word) && !`/${path}`.endsWith(`/${word}`) && !word.endsWith(`/${path}`)) return REACH.possible
  if (segmentsOf(word).length === 0) return word === "" ? REACH.none : REACH.possible
  const isAnchored = cwd !== undefined && `${cwd}/`.startsWith(`${root}/`) && !word.includes("**")
  const full = isAnchored ? posix.resolve(cwd, word) : word
  const wanted = segmentsOf(full)
  const earliest = /^(\/|\.\.)/.test(full) ? 0 : segmentsOf(root).length
  const fitsAt = (start: number): boolean =>
    start >= earliest &&
    start + wanted.length <= segments.length &&
    wanted.every((pattern, index) => fitsSegment(pattern, segments[start + index] ?? ""))
  const at = segments.findLastIndex((_, start) => fitsAt(start))
  if (at < 0) return REACH.none
  return at + wanted.length === segments.length && !/[*?]/.test(word) ? REACH.names : REACH.covers
}

/** These change the files that they are given, and no others. */
const FILE_PROGRAM = /^(rm|rmdir|unlink|shred|mv|cp|ln|touch|mkdir|tee|truncate|chmod|sed|sort)$/
const REMOVER = /^(rm|rmdir|unlink|shred|mv)$/

function commandReach(command: SimpleCommand, target: Target): Reach {
  const { isDeleted } = target
  const written = isDeleted ? REACH.none : strongest(command.outputs.map((word) => wordReach(word, target)))
  if (onlyReads(command)) return written
  const { program, args } = command
  const words = args.filter((arg) => !arg.startsWith("-"))
  if (FILE_PROGRAM.test(program)) {
    if (isDeleted && !REMOVER.test(program)) return REACH.none
    const changed = program === "cp" ? words.slice(-1) : words
    return strongest([written, ...changed.map((word) => wordReach(word, target))])
  }
  const mentioned = words.flatMap((word) => word.split(/['"\s(),=]+/))
  const named = strongest(mentioned.map((word) => wordReach(word, { ...target, cwd: undefined })))
  // `node app.js` names a file that it only reads, so a name counts in full only beside a sign of writing.
  const writes = /\b(rm|mv|delete|unlink|remove|write|fix|restore|checkout|patch|open)|(^| )-\w*[iwo]\b/i
  return strongest([written, REACH.possible, writes.test([program, ...args].join(" ")) ? named : REACH.none])
}

const PATCHED_FILE = /\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)(?=\n|\\n|$)/g
export const patchedFiles = (text: string): string[] => [...text.matchAll(PATCHED_FILE)].map((match) => match[1] ?? "")

export function lineReach(line: string, given: Target): Reach {
  const target = /\b(cd|pushd)\b/.test(line) ? { ...given, cwd: undefined } : given
  const patched = patchedFiles(line).map((path) => wordReach(path, target))
  return strongest([...patched, ...simpleCommands(line).map((command) => commandReach(command, target))])
}

const READING_TOOL =
  /^(read|view|open|cat|ls|list|glob|grep|find|search|get|fetch|query|think)|(search|fetch|_read|_list)$|^web/i
/** Bookkeeping, and calls that hand work to a sub-agent, whose own calls then answer for it. */
const FILELESS_TOOL = /todo|plan|^task|agent|^ask|message|^skill$/i
const PATH_FIELDS = ["file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file", "filename"]

const ownName = ({ data }: ToolCall): string => data.name.split("__").at(-1) ?? ""

const pathOfCall = ({ data }: ToolCall): string | undefined =>
  PATH_FIELDS.map((field) => asString(asObject(data.input)[field])).find(Boolean)

/** The files that an editing tool says it changes. */
export const editedFiles = (call: ToolCall): string[] => {
  const path = pathOfCall(call)
  return path ? [path] : textsIn(call.data.input).flatMap(patchedFiles)
}

/** Whether a call only looks at things. */
export function onlyLooks(call: ToolCall): boolean {
  const line = commandLineOf(call)
  if (line !== undefined) return changesNothing(line) && editedFiles(call).length === 0
  return (
    (READING_TOOL.test(ownName(call)) && !/replace/i.test(ownName(call))) ||
    asObject(call.data.input).command === "view"
  )
}

/** For what a tool does itself. The commands that the shell layer saw it run are judged on their own. */
export function callReach(call: ToolCall, target: Target, ranCommands: boolean): Reach {
  if (onlyLooks(call) || FILELESS_TOOL.test(ownName(call))) return REACH.none
  const edited = editedFiles(call)
  const named = strongest(edited.map((path) => (wordReach(path, target) === REACH.names ? REACH.names : REACH.none)))
  if (named || ranCommands) return named
  const line = commandLineOf(call)
  // A shell tool may keep a folder of its own, or be given one.
  if (line !== undefined) return lineReach(line, { ...target, cwd: undefined })
  if (edited.length > 0) return edited.some((path) => wordReach(path, target)) ? REACH.possible : REACH.none
  const isMentioned = textsIn(call.data.input).some((text) => wordReach(text, target) === REACH.names)
  return isMentioned ? REACH.covers : REACH.possible
}

/** Whether the text has the path as a whole name, so that `a.js` is not found in `data.json`. */
export const mentions = (text: string, path: string): boolean =>
  text
    .split(path)
    .some((after, index, pieces) => index > 0 && !/[\w.-]$/.test(pieces[index - 1] ?? "") && !/^\.?[\w-]/.test(after))
