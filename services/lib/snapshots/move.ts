// Turns a folder that holds one snapshot into one that holds another, touching only what differs.
import { isUtf8 } from "node:buffer"
import { chmodSync, lstatSync, lutimesSync, mkdirSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { posix } from "node:path"
import type { Renames } from "../../../spec/matching/renames.ts"
import { childPath, diskPath, nameFromBytes, nameToBytes } from "./names.ts"
import type { ObjectStore } from "./object-store.ts"
import { MODE, type TreeEntry } from "./objects.ts"
import { diffTrees } from "./trees.ts"

export interface TreeIn {
  readonly store: ObjectStore
  readonly tree: string
}

export interface MoveOptions {
  /** Modification times by path, for the files that are written. */
  readonly mtimes?: Readonly<Record<string, number>>
  /** Maps the target of each symbolic link. */
  readonly retarget?: (target: string) => string
  /** For a file that takes the place of none. */
  readonly permissions?: number
  /** Maps the content of each file. One that the folder already has in that form is left alone. */
  readonly rewrite?: (content: Buffer) => Buffer
}

/** In a copy, a file or link that names the recorded folder has to name that copy. */
export const renaming = (paths: Renames): MoveOptions =>
  paths.isEmpty
    ? {}
    : {
        rewrite: (content) => (isUtf8(content) ? Buffer.from(paths.toLive(content.toString())) : content),
        retarget: (link) => paths.toLive(link),
      }

export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path)
  return folder === "." ? [] : [...foldersAbove(folder), folder]
}

const statOf = (root: string, path: string) => lstatSync(diskPath(root, path), { throwIfNoEntry: false })

/** Whether the path is reached through real folders alone. Through a link, a change could land anywhere. */
export const isReachable = (root: string, path: string): boolean =>
  foldersAbove(path).every((folder) => statOf(root, folder)?.isDirectory())

function makeFolder(root: string, path: string): void {
  for (const folder of [...foldersAbove(path), path]) {
    if (statOf(root, folder)?.isDirectory()) continue
    rmSync(diskPath(root, folder), { force: true })
    mkdirSync(diskPath(root, folder))
  }
}

/** The tree has the last word on whether a file is executable. */
export function permissionsFor(mode: TreeEntry["mode"], earlier: number): number {
  if (mode !== MODE.executable) return earlier & 0o666
  return earlier & 0o100 ? earlier & 0o777 : (earlier & 0o666) | ((earlier & 0o444) >> 2)
}

/** Replaces whatever is at the path. A file keeps the permissions of the one before it, but for the exec bits. */
export function writeEntry(
  root: string,
  path: string,
  store: ObjectStore,
  entry: TreeEntry,
  options: MoveOptions = {},
) {
  const { mtimes = {}, retarget = String, rewrite } = options
  const stored = store.read("blob", entry.oid)
  const content = rewrite && entry.mode !== MODE.link ? rewrite(stored) : stored
  const file = diskPath(root, path)
  if (path.includes("/")) makeFolder(root, posix.dirname(path))
  const earlier = statOf(root, path)
  rmSync(file, { force: true, recursive: true })
  const isExecutable = entry.mode === MODE.executable
  if (entry.mode === MODE.link) symlinkSync(nameToBytes(retarget(nameFromBytes(content))), file)
  else {
    writeFileSync(file, content, { flag: "wx", mode: isExecutable ? 0o755 : 0o644 })
    const permissions = earlier?.isFile() ? earlier.mode : options.permissions
    if (permissions !== undefined) chmodSync(file, permissionsFor(entry.mode, permissions))
  }
  if (Object.hasOwn(mtimes, path)) lutimesSync(file, Number(mtimes[path]) / 1000, Number(mtimes[path]) / 1000)
}

/** The folders that only `tree` has, each after those inside it. */
function* foldersOnlyIn({ store, tree }: TreeIn, other: Partial<TreeIn>, folder = ""): Generator<string> {
  if (tree === other.tree) return
  const twins = new Map((other.tree ? other.store?.readTree(other.tree) : [])?.map((entry) => [entry.name, entry]))
  for (const { name, mode, oid } of store.readTree(tree)) {
    if (mode !== MODE.folder) continue
    const twin = twins.get(name)?.mode === MODE.folder ? twins.get(name)?.oid : undefined
    yield* foldersOnlyIn({ store, tree: oid }, { store: other.store, tree: twin }, childPath(folder, name))
    if (!twin) yield childPath(folder, name)
  }
}

function removeIfEmpty(root: string, folder: string): void {
  try {
    if (isReachable(root, folder)) rmdirSync(diskPath(root, folder))
  } catch {
    // It holds files that no snapshot has.
  }
}

/** What is in neither snapshot stays. Returns the paths of the files that changed. */
export function moveTree(root: string, from: TreeIn, to: TreeIn, options: MoveOptions = {}): string[] {
  const changes = [...diffTrees([from.store, to.store], from.tree, to.tree)]
  for (const { path, after } of changes) {
    if (!after && isReachable(root, path) && !statOf(root, path)?.isDirectory())
      rmSync(diskPath(root, path), { force: true })
  }
  for (const folder of foldersOnlyIn(from, to)) removeIfEmpty(root, folder)
  for (const folder of foldersOnlyIn(to, from)) makeFolder(root, folder)
  for (const { path, before, after } of changes) {
    const isRewritten =
      before &&
      after?.mode === before.mode &&
      options.rewrite?.(to.store.read("blob", after.oid)).equals(from.store.read("blob", before.oid))
    if (after && !isRewritten) writeEntry(root, path, to.store, after, options)
  }
  return changes.map(({ path }) => path)
}
