import { execFileSync } from "node:child_process"
import { mkdtempSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { OrcaError } from "../../spec/errors.ts"
import { attempt } from "../attempt.ts"

/** A Unix socket's whole path must fit in about a hundred bytes. */
const LONGEST_TMPDIR = 70

export function removeFolder(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 })
  } catch {
    // Toolchains leave read-only folders, which even their owner cannot empty.
    execFileSync("chmod", ["-R", "u+rwx", path])
    rmSync(path, { recursive: true, force: true })
  }
}

/** A folder that only this user can enter, removed with the scope. Sockets, launch files and scratch copies go here. */
export const privateFolder: Effect.Effect<string, OrcaError, Scope.Scope> = Effect.acquireRelease(
  attempt(() => {
    const parent = realpathSync(tmpdir())
    return mkdtempSync(join(parent.length > LONGEST_TMPDIR ? realpathSync("/tmp") : parent, "orca-"))
  }),
  (path) => Effect.ignore(attempt(() => removeFolder(path))),
)
