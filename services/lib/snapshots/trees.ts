import { LIMITS } from "../../../spec/limits.ts"
import { childPath } from "./names.ts"
import { damagedSnapshot, MODE, type TreeEntry } from "./objects.ts"

export interface TreeSource {
  readTree(oid: string): TreeEntry[]
}

export interface FileChange {
  readonly path: string
  readonly before?: TreeEntry
  readonly after?: TreeEntry
}

/** Room for a folder for each file, and for a workspace that grew after its first snapshot. */
const MOST_ENTRIES = LIMITS.snapshotFiles * 3

/** Trees can share subtrees, so a few small ones can stand for billions of files. */
function bounded(source: TreeSource): TreeSource {
  const read = new Map<string, TreeEntry[]>()
  let count = 0
  return {
    readTree(oid) {
      const entries = read.get(oid) ?? source.readTree(oid)
      read.set(oid, entries)
      count += entries.length
      if (count > MOST_ENTRIES) throw damagedSnapshot(`one is past the limit of ${LIMITS.snapshotFiles} files`)
      return entries
    },
  }
}

const folderOid = (entry: TreeEntry | undefined): string | undefined =>
  entry?.mode === MODE.folder ? entry.oid : undefined
const fileOf = (entry: TreeEntry | undefined): TreeEntry | undefined =>
  entry?.mode === MODE.folder ? undefined : entry

/** The files and links that differ between two trees, each read from its own store. Equal folders are not opened. */
export function* diffTrees(
  sources: readonly [TreeSource, TreeSource],
  beforeTree: string | undefined,
  afterTree: string | undefined,
  folder = "",
): Generator<FileChange> {
  if (beforeTree === afterTree) return
  if (folder === "") sources = [bounded(sources[0]), bounded(sources[1])]
  const entries = (source: TreeSource, oid: string | undefined): Map<string, TreeEntry> =>
    new Map((oid ? source.readTree(oid) : []).map((entry) => [entry.name, entry]))
  const [old, now] = [entries(sources[0], beforeTree), entries(sources[1], afterTree)]
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    const path = childPath(folder, name)
    const [before, after] = [fileOf(old.get(name)), fileOf(now.get(name))]
    if (before?.oid !== after?.oid || before?.mode !== after?.mode) yield { path, before, after }
    yield* diffTrees(sources, folderOid(old.get(name)), folderOid(now.get(name)), path)
  }
}

/** Every entry, a folder before what is in it. */
export function* walkTree(source: TreeSource, tree: string, folder = ""): Generator<TreeEntry & { path: string }> {
  if (folder === "") source = bounded(source)
  for (const entry of source.readTree(tree)) {
    const path = childPath(folder, entry.name)
    yield { ...entry, path }
    if (entry.mode === MODE.folder) yield* walkTree(source, entry.oid, path)
  }
}

export function entryAt(store: TreeSource, tree: string, path: string): TreeEntry | undefined {
  let entry: TreeEntry | undefined = { name: "", mode: MODE.folder, oid: tree }
  for (const name of path.split("/"))
    entry = entry?.mode === MODE.folder ? store.readTree(entry.oid).find((child) => child.name === name) : undefined
  return entry
}
