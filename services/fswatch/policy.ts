// Decides what goes into a snapshot.

import { STORE_FOLDER } from "../../spec/layout.ts"
import { isCredentialPath } from "../lib/snapshots/credential-files.ts"
import { foldersAbove } from "../lib/snapshots/move.ts"
import { type IgnoreChain, isIgnored } from "./ignore-rules.ts"

/** `partly` is an ignored folder that holds something forced. */
export type Verdict = "capture" | "partly" | "forced" | "ignored" | "credential" | "never"

export interface Scope {
  readonly chain: IgnoreChain
  /** The verdict on the folder itself. */
  readonly verdict: Verdict
  /** The same rules were in force here in the earlier run. */
  readonly isAsEarlier?: boolean
}

export class Policy {
  readonly #forced: Set<string>
  readonly #holdingForced: Set<string>

  constructor(forced: readonly string[]) {
    this.#forced = new Set(forced)
    this.#holdingForced = new Set(forced.flatMap(foldersAbove))
  }

  /** `wasCaptured` by the earlier run. Ignore rules cost more than all else here, and need not be asked again. */
  judge(scope: Scope, path: string, name: string, isFolder: boolean, wasCaptured: boolean): Verdict {
    if (name === STORE_FOLDER || path === ".git") return "never"
    if (name.toLowerCase() === ".git") return "ignored"
    if (isCredentialPath(path, isFolder)) return "credential"
    if (scope.verdict === "forced" || this.#forced.has(path)) return "forced"
    if (wasCaptured && scope.isAsEarlier) return "capture"
    if (scope.verdict !== "partly" && !isIgnored(scope.chain, path, isFolder)) return "capture"
    return isFolder && this.#holdingForced.has(path) ? "partly" : "ignored"
  }
}
