import { rmSync } from "node:fs"
import { readIfPresent } from "../../services/lib/files.ts"
import { isReachable, renaming, writeEntry } from "../../services/lib/snapshots/move.ts"
import { diskPath } from "../../services/lib/snapshots/names.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { MODE } from "../../services/lib/snapshots/objects.ts"
import { entryAt } from "../../services/lib/snapshots/trees.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Renames } from "../../spec/matching/renames.ts"
import type { Run } from "../../spec/reader.ts"
import type { HandEdit } from "../projections/hand-edits.ts"

/** A file that is right already is left alone: a new time would tell the agent that someone had changed it. */
export function applyEdits(edits: readonly HandEdit[], root: string, recorded: Run, paths: Renames): void {
  if (edits.length === 0) return
  const store = new ObjectStore(runPaths(recorded.dir).fs)
  const options = renaming(paths)
  for (const [path, tree] of new Map(edits.map((edit) => [edit.path, edit.tree]))) {
    const entry = entryAt(store, tree, path)
    const file = diskPath(root, path)
    if (!entry && isReachable(root, path)) rmSync(file, { force: true })
    if (!entry || entry.mode === MODE.folder) continue
    const stored = store.read("blob", entry.oid)
    if (!readIfPresent(file as string)?.equals(options.rewrite?.(stored) ?? stored))
      writeEntry(root, path, store, entry, options)
  }
}
