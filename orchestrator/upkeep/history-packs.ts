// The packs of unpushed objects that a run keeps. Git wrote them, with deltas, so git reads them.
import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { historyFolder } from "../../services/lib/snapshots/git-state.ts"

export function historyPacks(store: string): string[] {
  const folder = historyFolder(store)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".pack"))
    .map((name) => join(folder, name))
}

/** Reads the output of `git cat-file --batch`, in which each object follows a line that ends in its size. */
export function* objectsIn(batch: Buffer): Generator<{ oid: string; type: string; content: Buffer }> {
  for (let at = 0; at < batch.length; ) {
    const start = batch.indexOf("\n", at) + 1
    const [oid = "", type = "", size] = batch.toString("latin1", at, start).split(" ")
    const end = start + Number(size)
    yield { oid, type, content: batch.subarray(start, end) }
    at = end + 1
  }
}
