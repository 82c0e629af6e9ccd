// What a tree object cannot hold of the workspace at the start of a run: times, permissions, and what was left out.
import { join } from "node:path"
import { gunzipSync, gzipSync } from "node:zlib"
import { LIMITS } from "../../../spec/limits.ts"
import { readIfPresent, writeAtomically } from "../files.ts"

/** `ctimeMs` and `inode` let a later run skip reading the file. A folder has only the first two. */
export type StatRow = readonly [
  permissions: number,
  mtimeMs: number,
  size?: number,
  ctimeMs?: number,
  inode?: number,
  oid?: string,
]

export type StatEntry = readonly [path: string, ...StatRow]

export interface IgnoreBase {
  /** Ignore rules from outside the workspace, in .gitignore syntax. */
  readonly rules: string
  /** Captured although a rule ignores them. */
  readonly forced: readonly string[]
}

export interface StartState {
  readonly entries: readonly StatEntry[]
  /** The topmost paths that existed and are not in the snapshot. */
  readonly leftOut: readonly string[]
  readonly ignore: IgnoreBase
}

export function writeStoreJson(store: string, name: string, value: unknown): void {
  writeAtomically(join(store, `${name}.json.gz`), gzipSync(JSON.stringify(value), { level: 1 }))
}

export function readStoreJson<Value>(store: string, name: string): Value | undefined {
  const bytes = readIfPresent(join(store, `${name}.json.gz`))
  return bytes && JSON.parse(gunzipSync(bytes, { maxOutputLength: LIMITS.payloadBytes }).toString())
}

export const readStartState = (store: string): StartState | undefined => readStoreJson(store, "start")
