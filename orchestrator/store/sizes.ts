import { lstatSync, readdirSync } from "node:fs"
import { join } from "node:path"

/** The files of a run. Those that runs share through a hard link have one identity. */
export function filesIn(dir: string): [identity: string, bytes: number][] {
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name)
    if (entry.isDirectory()) return entry.name === "lock" ? [] : filesIn(path)
    const stats = lstatSync(path, { throwIfNoEntry: false })
    return stats ? [[`${stats.dev} ${stats.ino}`, stats.size]] : []
  })
}
