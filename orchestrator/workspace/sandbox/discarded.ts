// Reads from a sandbox's upper layers what was written in it.
import { lstatSync, readdirSync } from "node:fs"
import { join } from "node:path"

export interface DiscardedWrite {
  readonly path: string
  readonly action: "written" | "deleted"
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}

/** The files at or under `upper` that changed after `since`, named as they appear at `path`. */
export function* writesUnder(upper: string, path: string, since: number): Generator<DiscardedWrite> {
  const stats = lstatSync(upper, { throwIfNoEntry: false })
  if (stats?.isDirectory())
    for (const name of namesIn(upper)) yield* writesUnder(join(upper, name), join(path, name), since)
  // An overlay marks what was deleted with a device.
  else if (stats && stats.ctimeMs > since) yield { path, action: stats.isCharacterDevice() ? "deleted" : "written" }
}
