// Copies the part of `fs/` that one run refers to. Its packs are shared, and can hold other runs' files.
import { existsSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { linkOrCopy, makePrivateFolder } from "../../services/lib/files.ts"
import { ObjectStore, packFolder, packsIn } from "../../services/lib/snapshots/object-store.ts"
import { PackReader } from "../../services/lib/snapshots/pack-reader.ts"
import { PackWriter } from "../../services/lib/snapshots/pack-writer.ts"
import { runPaths } from "../../spec/layout.ts"
import { pacer } from "../upkeep/pacer.ts"
import { reachableObjects, treesOf } from "../upkeep/snapshot-objects.ts"
import { copyOwnHistory } from "./own-history.ts"

export function carry(dir: string, target: string, path: string): void {
  makePrivateFolder(dirname(join(target, path)))
  linkOrCopy(join(dir, path), join(target, path))
}

export async function copyOwnSnapshots(dir: string, target: string): Promise<void> {
  const [from, to] = [runPaths(dir).fs, runPaths(target).fs]
  const store = new ObjectStore(from)
  const wanted = new Map([...reachableObjects(store, treesOf(dir))].map(({ oid, type }) => [oid, type]))
  ObjectStore.create(to)
  await copyOwnHistory(dir, target, wanted)
  const pace = pacer()
  const repacked = new PackWriter(packFolder(to))
  try {
    for (const pack of packsIn(from)) {
      const ids = new PackReader(pack).ids()
      if (ids.every((oid) => wanted.has(oid))) {
        for (const ending of [".pack", ".idx"]) carry(packFolder(from), packFolder(to), basename(pack) + ending)
        continue
      }
      for (const oid of ids) {
        const type = wanted.get(oid)
        if (type) repacked.add(oid, type, store.read(type, oid))
        await pace()
      }
    }
    await repacked.finish()
  } finally {
    repacked.close()
  }
  const loose = [...wanted.keys()].map((oid) => `objects/${oid.slice(0, 2)}/${oid.slice(2)}`)
  for (const path of [...loose, "start.json.gz"]) if (existsSync(join(from, path))) carry(from, to, path)
}
