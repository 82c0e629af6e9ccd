import { childPath } from "../../services/lib/snapshots/names.ts"
import { MODE, type ObjectType } from "../../services/lib/snapshots/objects.ts"
import type { TreeSource } from "../../services/lib/snapshots/trees.ts"
import { isEvent } from "../../spec/events.ts"
import { storedEvents } from "../../spec/reader.ts"

export interface ReachedObject {
  readonly type: ObjectType
  readonly oid: string
  /** Where it was first met. */
  readonly path: string
}

/** The trees of a run's snapshots, from the first on. */
export const treesOf = (dir: string): string[] =>
  [...storedEvents(dir)].flatMap((event) => (isEvent(event, "fs.snapshot") ? event.data.tree : []))

/** Each object of these snapshots once, however many of them share it. */
export function* reachableObjects(source: TreeSource, trees: Iterable<string>): Generator<ReachedObject> {
  const seen = new Set<string>()
  const pending = [...trees].reverse().map((oid): ReachedObject => ({ type: "tree", oid, path: "" }))
  for (let object = pending.pop(); object; object = pending.pop()) {
    if (seen.has(object.oid)) continue
    seen.add(object.oid)
    yield object
    if (object.type === "blob") continue
    for (const { name, mode, oid } of source.readTree(object.oid)) {
      if (seen.has(oid)) continue
      pending.push({ type: mode === MODE.folder ? "tree" : "blob", oid, path: childPath(object.path, name) })
    }
  }
}
