// One process at a time changes a run. The lock also tells a live run from one that died.
import { statSync } from "node:fs"
import { join } from "node:path"
import lockfile from "proper-lockfile"
import { runPaths } from "../../spec/layout.ts"
import { readIfPresent } from "./files.ts"
import { isProcessAlive } from "./process-alive.ts"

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

/** Holds the process id of a run's writer until the run is sealed. */
export const writerPidFile = (dir: string): string => join(dir, "writer.pid.tmp")

/** After this long, the writer's process id may be another program's. */
const LONGEST_PAUSE_MS = 7 * 24 * 3600 * 1000

/** For whoever would change or remove a run: a writer that is stopped or starved lets its lock go stale, yet lives. */
export function mayBeLive(dir: string): boolean {
  if (isRunLocked(dir)) return true
  const note = statSync(writerPidFile(dir), { throwIfNoEntry: false })
  if (!note?.isFile() || Date.now() - note.mtimeMs > LONGEST_PAUSE_MS) return false
  return isProcessAlive(Number(readIfPresent(writerPidFile(dir))))
}
