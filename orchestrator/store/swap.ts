// Replaces or removes a run's folder so that a crash leaves the old run or the new one, and never a mixture.
import { existsSync, renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import { isProcessAlive } from "../../services/lib/process-alive.ts"

const ASIDE = /^(run_[0-9a-f]{12})\.(\d+)\.(draft|old|gone)$/

const remove = (path: string): void => rmSync(path, { recursive: true, force: true })

export const draftOf = (dir: string): string => `${dir}.${process.pid}.draft`

/** The draft is complete before the run is moved, so whoever finds the two can finish. */
export function swapInDraft(dir: string): void {
  const old = `${dir}.${process.pid}.old`
  renameSync(dir, old)
  renameSync(draftOf(dir), dir)
  remove(old)
}

export function removeRun(dir: string): void {
  const gone = `${dir}.${process.pid}.gone`
  renameSync(dir, gone)
  remove(gone)
}

/** Finishes what killed processes began among these entries of the store. Returns whether there was anything. */
export function finishSwaps(runs: string, names: readonly string[]): boolean {
  const left = names.filter((name) => ASIDE.test(name) && !isProcessAlive(Number(ASIDE.exec(name)?.[2])))
  try {
    for (const old of left.filter((name) => name.endsWith(".old"))) {
      const [dir, draft] = [join(runs, old.replace(/\..*/, "")), join(runs, old.replace(/old$/, "draft"))]
      if (!existsSync(dir)) renameSync(existsSync(draft) ? draft : join(runs, old), dir)
    }
    for (const name of left) remove(join(runs, name))
  } catch {
    // A read-only store can still be read.
  }
  return left.length > 0
}
