// The workspace as it was last seen.
import type { Stats } from "node:fs"
import { childPath } from "../lib/snapshots/names.ts"
import type { ObjectStore } from "../lib/snapshots/object-store.ts"
import { encodeTree, MODE, type Mode } from "../lib/snapshots/objects.ts"
import type { StartState, StatRow } from "../lib/snapshots/start-state.ts"
import type { Scope } from "./policy.ts"

export interface File {
  readonly mode: Mode
  readonly oid: string
  readonly row: StatRow
}

export interface Folder {
  readonly path: string
  readonly parent?: Folder
  readonly children: Map<string, File | Folder>
  readonly row: StatRow
  readonly identity: string
  scope: Scope
  /** Unset when something inside has changed. */
  oid?: string
}

export const isFolder = (entry: File | Folder | undefined): entry is Folder =>
  entry !== undefined && "children" in entry

export const modeOf = (stats: Stats): Mode =>
  stats.isSymbolicLink() ? MODE.link : stats.mode & 0o100 ? MODE.executable : MODE.file

/** A file written within one tick of the filesystem's clock could change again unseen, so its times vouch for nothing. */
export function statRow(stats: Stats, oid: string, now: number): StatRow {
  const tickMs = Number.isInteger(stats.ctimeMs) ? 2000 : 20
  return [
    stats.mode & 0o777,
    stats.mtimeMs,
    stats.size,
    now - stats.ctimeMs < tickMs ? 0 : stats.ctimeMs,
    stats.ino,
    oid,
  ]
}

export const isUnchanged = (row: StatRow | undefined, stats: Stats): boolean =>
  row?.[1] === stats.mtimeMs && row[2] === stats.size && row[3] === stats.ctimeMs && row[4] === stats.ino

export function markChanged(folder: Folder): void {
  for (let above: Folder | undefined = folder; above; above = above.parent) above.oid = undefined
}

export function writeTree(folder: Folder, store: ObjectStore): string {
  folder.oid ??= store.write(
    "tree",
    encodeTree(
      [...folder.children].map(([name, entry]) =>
        isFolder(entry)
          ? { name, mode: MODE.folder, oid: writeTree(entry, store) }
          : { name, mode: entry.mode, oid: entry.oid },
      ),
    ),
  )
  return folder.oid
}

export const statRows = (folder: Folder): StartState["entries"] =>
  [...folder.children].flatMap(([name, entry]) => [
    [childPath(folder.path, name), ...entry.row] as const,
    ...(isFolder(entry) ? statRows(entry) : []),
  ])
