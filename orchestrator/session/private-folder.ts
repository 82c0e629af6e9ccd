import { execFileSync } from "node:child_process"
import { randomBytes } from "node:crypto"
import { mkdirSync, realpathSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { OrcaError } from "../../spec/errors.ts"
import { PRIVATE_FOLDER } from "../../spec/layout.ts"
import { attempt } from "../attempt.ts"
import { dismissJanitor, hireJanitor } from "./janitor.ts"

/** A Unix socket's whole path must fit in about a hundred bytes. */
const LONGEST_TMPDIR = 68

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
    const path = join(
      parent.length > LONGEST_TMPDIR ? realpathSync("/tmp") : parent,
      `orca-${randomBytes(4).toString("hex")}`,
    )
    // First, so that there is no moment at which a kill would leave the folder behind.
    hireJanitor(path)
    try {
      mkdirSync(path, PRIVATE_FOLDER)
    } catch (cause) {
      void dismissJanitor(path)
      throw cause
    }
    return path
  }),
  (path) =>
    Effect.ignore(attempt(() => removeFolder(path))).pipe(Effect.andThen(Effect.promise(() => dismissJanitor(path)))),
)
