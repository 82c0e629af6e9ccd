// Walks a run's `fs/` through a cleaner, and writes the clean copy when given somewhere to put it.
import { childPath } from "../../services/lib/snapshots/names.ts"
import { ObjectStore, packFolder, packsIn } from "../../services/lib/snapshots/object-store.ts"
import { encodeTree, MODE, type ObjectType, objectId, type TreeEntry } from "../../services/lib/snapshots/objects.ts"
import { PackReader } from "../../services/lib/snapshots/pack-reader.ts"
import { PackWriter } from "../../services/lib/snapshots/pack-writer.ts"
import { readStartState, type StartState, writeStoreJson } from "../../services/lib/snapshots/start-state.ts"
import { cleanRepository } from "./clean-repository.ts"
import type { Cleaner } from "./cleaner.ts"
import { pacer } from "./pacer.ts"

export interface SnapshotJob {
  readonly source: string
  /** The first is the start of the run. */
  readonly trees: readonly string[]
  readonly cleaner: Cleaner
  /** The new `fs/` folder. Without one, nothing is written. */
  readonly target?: string
  /** Objects and packs that an earlier job without a target found clean. */
  readonly knownClean?: Set<string>
}

class TreeCleaner {
  /** The new id of each object. */
  readonly ids = new Map<string, string>()
  write: (type: ObjectType, content: Buffer) => string = objectId
  readonly #store: ObjectStore
  readonly #pace = pacer()

  constructor(private readonly job: SnapshotJob) {
    this.#store = new ObjectStore(job.source)
  }

  async object(type: ObjectType, oid: string, path: string): Promise<string> {
    const { cleaner, knownClean } = this.job
    const known = knownClean?.has(oid) ? oid : this.ids.get(oid)
    if (known) return known
    await this.#pace()
    const noted = cleaner.noted
    const content =
      type === "tree"
        ? await this.#tree(oid, path)
        : cleaner.bytes(this.#store.read(type, oid), { part: "snapshots", place: path })
    const id = this.write(type, content)
    this.ids.set(oid, id)
    if (type === "blob" && cleaner.noted === noted) knownClean?.add(oid)
    return id
  }

  async #tree(oid: string, folder: string): Promise<Buffer> {
    const entries: TreeEntry[] = []
    for (const entry of this.#store.readTree(oid)) {
      const name = this.job.cleaner.name(entry.name)
      const path = childPath(folder, name)
      if (name !== entry.name) this.job.cleaner.value(entry.name, { part: "snapshots", place: path })
      entries.push({
        ...entry,
        name,
        oid: await this.object(entry.mode === MODE.folder ? "tree" : "blob", entry.oid, path),
      })
    }
    return encodeTree(entries)
  }
}

/** A pack that is shared with an earlier run also holds that run's versions of files. A clean copy leaves them out. */
async function inspectUnused({ source, cleaner, knownClean }: SnapshotJob, used: ReadonlyMap<string, string>) {
  const pace = pacer()
  for (const pack of packsIn(source).map((path) => new PackReader(path))) {
    for (const oid of pack.ids().filter((id) => !used.has(id) && !knownClean?.has(id))) {
      await pace()
      const at = { part: "snapshots", place: "(a file of an earlier run, in a shared pack)" } as const
      if (cleaner.inspect(pack.read(pack.offsetOf(oid) ?? 0), at)) knownClean?.add(oid)
    }
  }
}

/** A changed file loses the fields by which a later run would take the clean copy for the file on disk. */
function cleanStart(start: StartState, cleaner: Cleaner, ids: ReadonlyMap<string, string>): StartState {
  const at = { part: "snapshots", place: "(the list of files)" } as const
  return {
    ...cleaner.value({ ...start, entries: [] }, at),
    entries: start.entries.map(([path, permissions, mtimeMs, ...cached]) => {
      const oid = cached[3]
      const isSame = oid === undefined || ids.get(oid) === oid
      return [cleaner.name(path), permissions, mtimeMs, ...(isSame ? cached : ([] as []))]
    }),
  }
}

/** Returns the new id of each object. As in a recording, the first snapshot is packed and later changes are loose. */
export async function cleanSnapshots(job: SnapshotJob): Promise<ReadonlyMap<string, string>> {
  const { source, target, cleaner } = job
  const [first, ...later] = job.trees
  const trees = new TreeCleaner(job)
  if (target) ObjectStore.create(target)
  const pack = target ? new PackWriter(packFolder(target)) : undefined
  try {
    trees.write = (type, content) => {
      const oid = objectId(type, content)
      pack?.add(oid, type, content)
      return oid
    }
    if (first) await trees.object("tree", first, "")
    await pack?.finish()
  } finally {
    pack?.close()
  }
  const store = target ? new ObjectStore(target) : undefined
  trees.write = store ? (type, content) => store.write(type, content) : objectId
  for (const tree of later) await trees.object("tree", tree, "")
  await inspectUnused(job, trees.ids)
  const start = readStartState(source)
  const cleanedStart = start && cleanStart(start, cleaner, trees.ids)
  if (target && cleanedStart) writeStoreJson(target, "start", cleanedStart)
  await cleanRepository(job)
  return trees.ids
}
