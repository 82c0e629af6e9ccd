// One process at a time changes a run. The lock also tells a live run from one that died.
import lockfile from "proper-lockfile"
import { runPaths } from "../../spec/layout.ts"

const options = (dir: string): lockfile.LockOptions => ({
  lockfilePath: runPaths(dir).lock,
  realpath: false,
  stale: 5000,
  update: 1000,
  // A suspended machine makes the lock look stale, which is no reason to stop recording.
  onCompromised: () => {},
})

/** Throws when another process holds the run. Returns the release. */
export const lockRun = (dir: string): (() => void) => lockfile.lockSync(dir, options(dir))

export const isRunLocked = (dir: string): boolean => lockfile.checkSync(dir, options(dir))
