// What an earlier run saw of the workspace, which spares the first scan from reading or judging what has not changed.
import type { Stats } from "node:fs"
import { isDeepStrictEqual } from "node:util"
import { childPath } from "../lib/snapshots/names.ts"
import type { IgnoreBase, StartState, StatEntry } from "../lib/snapshots/start-state.ts"
import { isUnchanged } from "./folder.ts"

export class EarlierScan {
  readonly hasSameBaseRules: boolean
  readonly #entries = new Map<string, StatEntry>()
  readonly #leftOut: ReadonlySet<string>

  constructor({ entries, leftOut, ignore }: StartState, ignoreNow: IgnoreBase) {
    this.hasSameBaseRules = isDeepStrictEqual(ignore, ignoreNow)
    for (const entry of entries) this.#entries.set(entry[0], entry)
    this.#leftOut = new Set(leftOut)
  }

  /** The object that a file was stored as, if it has not been touched since. */
  oidOf(path: string, stats: Stats): string | undefined {
    const entry = this.#entries.get(path)
    return entry && isUnchanged(entry, stats) ? entry[6] : undefined
  }

  /** `stats` are those of the folder's .gitignore, if it has one now. A link may lead to a file that has changed. */
  hasSameRules(folder: string, stats: Stats | undefined): boolean {
    const path = childPath(folder, ".gitignore")
    if (stats) return stats.isFile() && this.oidOf(path, stats) !== undefined
    return !this.#entries.has(path) && !this.#leftOut.has(path)
  }
}
