// Which files a replay from the recorded commit will get wrong.
import { git } from "../../services/lib/git.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { MODE } from "../../services/lib/snapshots/objects.ts"
import { readStartState } from "../../services/lib/snapshots/start-state.ts"
import { walkTree } from "../../services/lib/snapshots/trees.ts"
import { runPaths } from "../../spec/layout.ts"
import { COMMIT_ID, type Manifest } from "../../spec/manifest.ts"
import type { StoredRun } from "../store/runs.ts"
import { treesOf } from "../upkeep/snapshot-objects.ts"

const MOST_NAMED = 20

/** Compares the first snapshot with the commit. It says nothing when the checkout no longer has that commit. */
export async function uncommittedFiles(
  checkout: string,
  { dir, manifest }: StoredRun,
): Promise<NonNullable<Manifest["snapshotsLeftOut"]>> {
  const commit = manifest.git?.commit ?? ""
  const [tree] = treesOf(dir)
  const listing = COMMIT_ID.test(commit) ? await git(checkout, ["ls-tree", "-r", "-z", commit]) : undefined
  if (!tree || listing === undefined) return {}
  const committed = new Map(
    [...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)].map(([, oid, path = ""]) => [path, oid]),
  )
  const { fs } = runPaths(dir)
  const files = [...walkTree(new ObjectStore(fs), tree)].filter(({ mode }) => mode !== MODE.folder)
  const captured = new Map(files.map(({ path, oid }) => [path, oid]))
  const leftOut = readStartState(fs)?.leftOut ?? []
  const paths = [...new Set([...captured.keys(), ...committed.keys()])]
    .filter((path) => captured.get(path) !== committed.get(path))
    .filter((path) => captured.has(path) || !leftOut.some((top) => `${path}/`.startsWith(`${top}/`)))
  // A name that only the commit has may be one that was scrubbed from the run.
  const named = paths.filter((path) => captured.has(path))
  return { uncommitted: paths.length, examples: named.sort().slice(0, MOST_NAMED) }
}
