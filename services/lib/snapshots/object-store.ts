import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { inflateSync } from "node:zlib"
import { messageOf } from "../../../spec/errors.ts"
import { LIMITS } from "../../../spec/limits.ts"
import { linkOrCopy, makePrivateFolder, writeAtomically } from "../files.ts"
import { compress } from "./compress.ts"
import { damagedSnapshot, decodeTree, type ObjectType, objectHeader, objectId, type TreeEntry } from "./objects.ts"
import { PackReader } from "./pack-reader.ts"
import { type Compressor, PackWriter } from "./pack-writer.ts"

/** Each run adds a pack to those it shares. Past this many, one run starts afresh. */
const MOST_SHARED_PACKS = 24

export const packFolder = (store: string): string => join(store, "objects", "pack")

/** Paths without their ending. */
export const packsIn = (store: string): string[] =>
  (existsSync(packFolder(store)) ? readdirSync(packFolder(store)) : [])
    .filter((file) => file.endsWith(".idx"))
    .map((file) => join(packFolder(store), file.slice(0, -".idx".length)))

/** A run's `fs/` folder: a bare git repository whose first snapshot is in packs, and whose later changes are loose. */
export class ObjectStore {
  #packs: PackReader[]
  readonly #usedPacks = new Set<PackReader>()
  #openPack?: PackWriter

  constructor(readonly dir: string) {
    this.#packs = packsIn(dir).map((path) => new PackReader(path))
  }

  /** Makes the store, with hard links to the packs of an earlier one. */
  static create(dir: string, earlier?: string): ObjectStore {
    for (const folder of [packFolder(dir), join(dir, "refs")]) makePrivateFolder(folder)
    writeAtomically(join(dir, "HEAD"), "ref: refs/heads/main\n")
    const shared = earlier ? packsIn(earlier) : []
    for (const pack of shared.length > MOST_SHARED_PACKS ? [] : shared) {
      for (const ending of [".pack", ".idx"]) linkOrCopy(pack + ending, join(packFolder(dir), basename(pack) + ending))
    }
    return new ObjectStore(dir)
  }

  isPacked(oid: string): boolean {
    const pack = this.#packs.find((candidate) => candidate.offsetOf(oid) !== undefined)
    if (pack) this.#usedPacks.add(pack)
    return pack !== undefined
  }

  write(type: ObjectType, content: Buffer): string {
    const oid = objectId(type, content)
    if (this.isPacked(oid)) return oid
    if (this.#openPack) this.#openPack.add(oid, type, content)
    else if (!existsSync(this.#loosePath(oid))) {
      makePrivateFolder(dirname(this.#loosePath(oid)))
      writeAtomically(this.#loosePath(oid), compress(Buffer.concat([objectHeader(type, content.length), content])))
    }
    return oid
  }

  /** Puts all that `work` writes into one pack, and drops the shared packs that it had no use for. */
  async packing<Result>(work: () => Result, compressor?: Compressor): Promise<Result> {
    const pack = new PackWriter(packFolder(this.dir), compressor)
    this.#openPack = pack
    try {
      const result = work()
      for (const unused of this.#packs.filter((shared) => !this.#usedPacks.has(shared))) {
        for (const ending of [".idx", ".pack"]) rmSync(unused.path + ending)
      }
      const path = await pack.finish()
      this.#packs = [...this.#usedPacks, ...(path ? [new PackReader(path)] : [])]
      return result
    } finally {
      this.#openPack = undefined
      pack.close()
    }
  }

  read(type: ObjectType, oid: string): Buffer {
    let content: Buffer
    try {
      content = this.#content(oid)
    } catch (cause) {
      throw damagedSnapshot(`object ${oid} cannot be read (${messageOf(cause)})`)
    }
    if (objectId(type, content) !== oid) throw damagedSnapshot(`object ${oid} has been altered`)
    return content
  }

  readTree(oid: string): TreeEntry[] {
    return decodeTree(this.read("tree", oid))
  }

  #content(oid: string): Buffer {
    for (const pack of this.#packs) {
      const offset = pack.offsetOf(oid)
      if (offset !== undefined) return pack.read(offset)
    }
    const object = inflateSync(readFileSync(this.#loosePath(oid)), { maxOutputLength: LIMITS.fileBytes + 32 })
    return object.subarray(object.indexOf(0) + 1)
  }

  #loosePath(oid: string): string {
    return join(this.dir, "objects", oid.slice(0, 2), oid.slice(2))
  }
}
