import { chmodSync, lutimesSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { LIMITS } from "../../../spec/limits.ts"
import { permissionsFor } from "./move.ts"
import { diskPath, nameFromBytes, nameToBytes } from "./names.ts"
import type { ObjectStore } from "./object-store.ts"
import { damagedSnapshot, MODE } from "./objects.ts"
import type { StatRow } from "./start-state.ts"
import { walkTree } from "./trees.ts"

export interface RestoreOptions {
  readonly stats?: ReadonlyMap<string, StatRow>
  /** Maps the target of each symbolic link. */
  readonly retarget?: (target: string) => string
}

/** Writes a tree into an empty folder. Nothing is overwritten, so no write can pass through a link. Returns how many files. */
export function restoreTree(
  store: ObjectStore,
  tree: string,
  target: string,
  { stats, retarget = String }: RestoreOptions = {},
): number {
  const entries = [...walkTree(store, tree)]
  let bytes = 0
  const content = (oid: string): Buffer => {
    const blob = store.read("blob", oid)
    bytes += blob.length
    // With room for a workspace that grew after its first snapshot.
    if (bytes > LIMITS.snapshotBytes * 2)
      throw damagedSnapshot(`one is past the limit of ${LIMITS.snapshotBytes / 2 ** 20} MiB`)
    return blob
  }
  for (const { path, mode, oid } of entries) {
    const file = diskPath(target, path)
    if (mode === MODE.folder) mkdirSync(file)
    else if (mode === MODE.link) symlinkSync(nameToBytes(retarget(nameFromBytes(content(oid)))), file)
    else writeFileSync(file, content(oid), { flag: "wx", mode: mode === MODE.executable ? 0o755 : 0o644 })
  }
  // Afterwards, because writing into a folder changes its time.
  for (const { path, mode } of entries) {
    const [permissions, mtimeMs] = stats?.get(path) ?? []
    if (permissions === undefined || mtimeMs === undefined) continue
    const file = diskPath(target, path)
    if (mode !== MODE.link)
      chmodSync(file, mode === MODE.folder ? (permissions & 0o777) | 0o700 : permissionsFor(mode, permissions) | 0o400)
    lutimesSync(file, mtimeMs / 1000, mtimeMs / 1000)
  }
  return entries.filter(({ mode }) => mode !== MODE.folder).length
}
