// Decides which of a repository's unpushed objects and refs one run refers to. No I/O here.
import type { RepositoryState } from "../../services/lib/snapshots/git-state.ts"

/** The unpushed objects, each with its type and the ids that it points to. */
export type History = ReadonlyMap<string, { readonly type: string; readonly links: readonly string[] }>

const STASH_LOG = "logs/refs/stash"

/** A tree's entry is a mode, a name and 20 bytes. A commit's or a tag's links are in its head. */
export function linksOf(type: string, content: Buffer): string[] {
  const text = content.toString("latin1")
  if (type === "tree")
    return [...text.matchAll(/\d+ [^\0]*\0(.{20})/gsy)].map(([, id = ""]) => Buffer.from(id, "latin1").toString("hex"))
  return text.split("\n\n", 1)[0]?.match(/(?<=^(tree|parent|object) )[0-9a-f]{40}$/gm) ?? []
}

const linesOf = ({ files }: RepositoryState, name: string): string[] =>
  Buffer.from(files[name] ?? "", "base64")
    .toString("latin1")
    .split("\n")
    .filter(Boolean)

const fileOf = (lines: readonly string[]): string =>
  Buffer.from(lines.map((line) => `${line}\n`).join(""), "latin1").toString("base64")

/** The checked-out commit, a merge under way, and the branches, tags and stash that a git command of the run names. */
export function tipsOf(state: RepositoryState, commands: readonly string[]): string[] {
  const gitCommands = commands.filter((command) => /\bgit\b/.test(command))
  const words = new Set(gitCommands.flatMap((command) => command.split(/[^\w./-]+|\.{2,}/)))
  const heads = ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"].flatMap((name) => linesOf(state, name))
  const refs = linesOf(state, "packed-refs")
    .map((line) => line.split(" "))
    .filter(
      ([, name = ""]) => heads.includes(`ref: ${name}`) || words.has(name.replace(/^refs\/(heads\/|tags\/)?/, "")),
    )
  const stashes = words.has("stash") ? linesOf(state, STASH_LOG).map((line) => line.slice(41, 81)) : []
  return [...heads, ...refs.map(([oid = ""]) => oid), ...stashes].filter((oid) => /^[0-9a-f]{40}$/.test(oid))
}

/** `elsewhere` gives the links of an object that is not in the history. A tag goes along with what it tags. */
export function reachedFrom(
  tips: readonly string[],
  history: History,
  elsewhere: (oid: string) => readonly string[],
): Set<string> {
  const reached = new Set(tips)
  for (const oid of reached) for (const link of history.get(oid)?.links ?? elsewhere(oid)) reached.add(link)
  for (const [oid, { type, links }] of history)
    if (type === "tag" && links.every((link) => reached.has(link) || !history.has(link))) reached.add(oid)
  return reached
}

/** Without the refs and log lines that lead to objects which stay behind. Git stumbles over those. */
export function stateWithout(state: RepositoryState, staysBehind: (oid: string) => boolean): RepositoryState {
  const leadsAway = (line: string): boolean => line.split(" ", 2).some(staysBehind)
  const trimmed = ["packed-refs", "logs/HEAD", STASH_LOG]
    .filter((name) => name in state.files)
    .map((name) => [name, fileOf(linesOf(state, name).filter((line) => !leadsAway(line)))])
  return { ...state, files: { ...state.files, ...Object.fromEntries(trimmed) } }
}
