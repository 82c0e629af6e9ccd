import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs"
import { dirname, join } from "node:path"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { restoreTree } from "../../services/lib/snapshots/restore.ts"
import { readStartState } from "../../services/lib/snapshots/start-state.ts"
import { runPaths, STORE_FOLDER } from "../../spec/layout.ts"
import type { Run } from "../../spec/reader.ts"
import { snapshotAt } from "../projections/snapshots.ts"
import { ensureStore } from "../store/project.ts"
import { cloneAll } from "./clone.ts"
import { checkOutCommit, commitNote, noCommitNote } from "./from-commit.ts"
import { restoreRepository } from "./repository.ts"
import type { LeftOut } from "./sandbox/sandbox.ts"

/** An overlay cannot rename a folder with something borrowed in it, so the likes of `__pycache__` are copied. */
const SMALL = { entries: 64, bytes: 256 * 1024 }

export interface FillOptions {
  readonly retarget: (link: string) => string
  /** Whether the checkout's files can show through, so that large ones need no copy. */
  readonly canBorrow: boolean
  readonly onCopied?: (files: number) => void
}

export interface Filled extends LeftOut {
  /** What could not be made as it was. */
  readonly notes: readonly string[]
}

/** Whether the path's folder exists inside `root`, and is reached through no link and no `..`. */
function staysInside(root: string, path: string): boolean {
  const folder = dirname(join(root, path))
  return !path.split(/[\\/]/).includes("..") && existsSync(folder) && realpathSync(folder) === folder
}

function isSmall(top: string): boolean {
  const paths = [top]
  let bytes = 0
  try {
    for (const path of paths) {
      const stats = lstatSync(path)
      if (stats.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name))
      else bytes += stats.size
      if (paths.length > SMALL.entries || bytes > SMALL.bytes) return false
    }
    return true
  } catch {
    return false
  }
}

async function takeFromCheckout(target: string, checkout: string, paths: readonly string[], options: FillOptions) {
  const present = paths.filter(
    (path) =>
      staysInside(target, path) &&
      staysInside(checkout, path) &&
      lstatSync(join(checkout, path), { throwIfNoEntry: false }),
  )
  const borrowed = new Set(options.canBorrow ? present.filter((path) => !isSmall(join(checkout, path))) : [])
  const copied = present.filter((path) => !borrowed.has(path))
  await cloneAll(checkout, target, copied, options)
  return { borrowed: [...borrowed], copied: copied.filter((path) => existsSync(join(target, path))) }
}

/** Fills an empty folder with the workspace as the recording found it. */
export async function fillCopy(target: string, checkout: string, run: Run, options: FillOptions): Promise<Filled> {
  const store = runPaths(run.dir).fs
  const tree = snapshotAt(run.events, "start")?.data.tree
  const start = tree ? readStartState(store) : undefined
  // The agent saw a store beside its files, and `ls -a` must show one again.
  await ensureStore(target)
  const { manifest } = run
  const ignored = manifest.snapshotsLeftOut && (await checkOutCommit(target, checkout, manifest))
  if (ignored) return { ...(await takeFromCheckout(target, checkout, ignored, options)), notes: [commitNote(manifest)] }
  if (!tree || !start) {
    const names = readdirSync(checkout).filter((name) => name !== STORE_FOLDER)
    const { borrowed } = await takeFromCheckout(target, checkout, names, options)
    return {
      borrowed,
      copied: [],
      notes: [
        manifest.snapshotsLeftOut
          ? noCommitNote(manifest)
          : "The run holds no snapshot, so the replay began from the files as they are now.",
      ],
    }
  }
  restoreTree(new ObjectStore(store), tree, target, {
    retarget: options.retarget,
    stats: new Map(start.entries.map(([path, ...row]) => [path, row])),
  })
  const { borrowed, copied } = await takeFromCheckout(target, checkout, start.leftOut, options)
  const repository = await restoreRepository(target, checkout, run, options.canBorrow)
  return { borrowed: [...borrowed, ...repository.borrowed], copied, notes: repository.notes }
}
