// A provider retires a login token when it issues the next. One that is refreshed in a sandbox, where writes are
// discarded, has to get back to the user's own file, or they would be logged out.
import { existsSync, realpathSync } from "node:fs"
import { readIfPresent, writeAtomically } from "../../../services/lib/files.ts"
import { parseJson } from "../../../spec/json.ts"

const CHECK_EVERY_MS = 200

/** Returns what ends it, after a last check. `outside` maps a path to the sandbox's version of it. */
export function keepLogins(paths: readonly string[], outside: (path: string) => string): () => void {
  const known = new Map(paths.filter(existsSync).map((path) => [realpathSync(path), readIfPresent(path)]))
  const check = (): void => {
    for (const [path, before] of known) {
      const now = readIfPresent(outside(path))
      // Half a file is not JSON, and a login that the user has changed meanwhile is newer than ours.
      if (!before || !now || now.equals(before) || parseJson(now.toString()) === undefined) continue
      if (!readIfPresent(path)?.equals(before)) continue
      writeAtomically(path, now)
      known.set(path, now)
    }
  }
  const timer = setInterval(check, CHECK_EVERY_MS).unref()
  return () => {
    clearInterval(timer)
    check()
  }
}
