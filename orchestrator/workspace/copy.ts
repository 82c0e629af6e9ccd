import { existsSync, realpathSync } from "node:fs"
import { dirname, join } from "node:path"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { restoreTree } from "../../services/lib/snapshots/restore.ts"
import { readStartState } from "../../services/lib/snapshots/start-state.ts"
import { runPaths } from "../../spec/layout.ts"
import { Renames } from "../../spec/matching/renames.ts"
import type { Run } from "../../spec/reader.ts"
import { snapshotAt } from "../projections/snapshots.ts"
import { ensureStore } from "../store/project.ts"
import { cloneInto } from "./clone.ts"
import { restoreRepository } from "./repository.ts"

/** Whether the path's folder exists inside `root`, and is reached through no link and no `..`. */
function staysInside(root: string, path: string): boolean {
  const folder = dirname(join(root, path))
  return !path.split(/[\\/]/).includes("..") && existsSync(folder) && realpathSync(folder) === folder
}

/** Fills an empty folder with the workspace as the recording found it. Returns notes on what it could not restore. */
export async function fillCopy(target: string, checkout: string, { dir, events, manifest }: Run): Promise<string[]> {
  const roots = new Renames([checkout, manifest.place.root].map((root) => [root, target]))
  const retarget = (link: string): string => (link.startsWith("/") ? roots.toLive(link) : link)
  const store = runPaths(dir).fs
  const tree = snapshotAt(events, "start")?.data.tree
  const start = tree ? readStartState(store) : undefined
  // The agent saw a store beside its files, and `ls -a` must show one again.
  await ensureStore(target)
  if (!tree || !start) {
    cloneInto(checkout, target, retarget)
    return ["The run holds no snapshot, so the replay began from the files as they are now."]
  }
  restoreTree(new ObjectStore(store), tree, target, {
    retarget,
    stats: new Map(start.entries.map(([path, ...row]) => [path, row])),
  })
  for (const path of start.leftOut) {
    if (staysInside(target, path) && staysInside(checkout, path))
      cloneInto(join(checkout, path), join(target, path), retarget)
  }
  return restoreRepository(target, checkout, store, manifest.git?.commit)
}
