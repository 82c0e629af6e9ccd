// The workspace as it was last seen.
import type { Stats } from "node:fs"
import type { ObjectStore } from "../lib/snapshots/object-store.ts"
import { encodeTree, MODE, type Mode } from "../lib/snapshots/objects.ts"
import type { StatEntry } from "../lib/snapshots/start-state.ts"
import type { Scope } from "./policy.ts"

export interface File {
  readonly mode: Mode
  readonly oid: string
  readonly row: StatEntry
}

export interface Folder {
  readonly path: string
  readonly parent?: Folder
  readonly children: Map<string, File | Folder>
  readonly row: StatEntry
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
export function statEntry(path: string, stats: Stats, oid: string, now: number): StatEntry {
  const tickMs = Number.isInteger(stats.ctimeMs) ? 2000 : 20
  return [
    path,
    stats.mode & 0o777,
    stats.mtimeMs,
    stats.size,
    now - stats.ctimeMs < tickMs ? 0 : stats.ctimeMs,
    stats.ino,
    oid,
  ]
}

export const isUnchanged = (row: StatEntry, stats: Stats): boolean =>
  row[2] === stats.mtimeMs && row[3] === stats.size && row[4] === stats.ctimeMs && row[5] === stats.ino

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

export function statEntries(folder: Folder, rows: StatEntry[] = []): StatEntry[] {
  for (const child of folder.children.values()) {
    rows.push(child.row)
    if (isFolder(child)) statEntries(child, rows)
  }
  return rows
}
