// Writes a git pack and its version 2 index, without deltas. One file for a whole tree is what makes it cheap to share.
import { createHash, hash } from "node:crypto"
import { closeSync, openSync, readSync, renameSync, rmSync, writeFileSync, writeSync } from "node:fs"
import { join } from "node:path"
import { crc32 } from "node:zlib"
import { PRIVATE_FILE } from "../../../spec/layout.ts"
import { writeAtomically } from "../files.ts"
import { compress } from "./compress.ts"
import type { ObjectType } from "./objects.ts"

const TYPE_CODES = { tree: 2, blob: 3 }
const BATCH_BYTES = 1 << 20
const INDEX_MAGIC = 0xff744f63

function uint32s(values: readonly number[]): Buffer {
  const bytes = Buffer.allocUnsafe(values.length * 4)
  for (const [index, value] of values.entries()) bytes.writeUInt32BE(value, index * 4)
  return bytes
}

function entryHeader(type: ObjectType, size: number): Buffer {
  const bytes = [(TYPE_CODES[type] << 4) | (size & 0x0f)]
  for (let rest = size >>> 4; rest > 0; rest >>>= 7) bytes.push(rest & 0x7f)
  return Buffer.from(bytes.map((byte, index) => (index < bytes.length - 1 ? byte | 0x80 : byte)))
}

export type OnCompressed = (compressed: readonly Uint8Array[]) => void

/** Somewhere else to have a batch compressed. */
export interface Compressor {
  /** Returns false when it is busy. */
  offer(contents: readonly Uint8Array[], onCompressed: OnCompressed): boolean
  drain(): Promise<void>
  close(): void
}

interface Entry {
  readonly header: Buffer
  offset: number
  crc: number
}

export class PackWriter {
  readonly #entries = new Map<string, Entry>()
  readonly #draft: string
  readonly #file: number
  #batch = { entries: [] as Entry[], contents: [] as Buffer[], bytes: 0 }
  #size = 12

  constructor(
    private readonly folder: string,
    private readonly compressor?: Compressor,
  ) {
    this.#draft = join(folder, `pack.${process.pid}.tmp`)
    this.#file = openSync(this.#draft, "w+", PRIVATE_FILE)
    writeFileSync(this.#file, Buffer.concat([Buffer.from("PACK"), uint32s([2, 0])]))
  }

  add(oid: string, type: ObjectType, content: Buffer): void {
    if (this.#entries.has(oid)) return
    const entry = { header: entryHeader(type, content.length), offset: 0, crc: 0 }
    this.#entries.set(oid, entry)
    this.#batch.entries.push(entry)
    this.#batch.contents.push(content)
    this.#batch.bytes += content.length
    if (this.#batch.bytes > BATCH_BYTES) this.#flush(this.compressor)
  }

  /** Returns the pack's path without its ending, or undefined when it holds nothing. */
  async finish(): Promise<string | undefined> {
    if (this.#entries.size === 0) return undefined
    this.#flush()
    await this.compressor?.drain()
    writeSync(this.#file, uint32s([this.#entries.size]), 0, 4, 8)
    const checksum = this.#checksum()
    writeFileSync(this.#file, checksum)
    const path = join(this.folder, `pack-${checksum.toString("hex")}`)
    renameSync(this.#draft, `${path}.pack`)
    writeAtomically(`${path}.idx`, this.#index(checksum))
    return path
  }

  close(): void {
    this.compressor?.close()
    closeSync(this.#file)
    rmSync(this.#draft, { force: true })
  }

  #flush(compressor?: Compressor): void {
    const { entries, contents } = this.#batch
    this.#batch = { entries: [], contents: [], bytes: 0 }
    const append: OnCompressed = (compressed) => this.#append(entries, compressed)
    if (!compressor?.offer(contents, append)) append(contents.map(compress))
  }

  #append(entries: readonly Entry[], compressed: readonly Uint8Array[]): void {
    const pieces = entries.flatMap((entry, index) => {
      const data = compressed[index] ?? Buffer.alloc(0)
      entry.offset = this.#size
      entry.crc = crc32(data, crc32(entry.header))
      this.#size += entry.header.length + data.length
      return [entry.header, data]
    })
    writeFileSync(this.#file, Buffer.concat(pieces))
  }

  #checksum(): Buffer {
    const digest = createHash("sha1")
    const buffer = Buffer.allocUnsafe(BATCH_BYTES)
    for (let at = 0; at < this.#size; at += BATCH_BYTES) {
      digest.update(buffer.subarray(0, readSync(this.#file, buffer, 0, BATCH_BYTES, at)))
    }
    return digest.digest()
  }

  #index(packChecksum: Buffer): Buffer {
    const sorted = [...this.#entries].sort(([a], [b]) => (a < b ? -1 : 1))
    const fanOut = new Array<number>(256).fill(0)
    for (const [index, [oid]] of sorted.entries()) fanOut[Number.parseInt(oid.slice(0, 2), 16)] = index + 1
    for (let byte = 1; byte < 256; byte++) fanOut[byte] ||= fanOut[byte - 1] ?? 0
    const index = Buffer.concat([
      uint32s([INDEX_MAGIC, 2, ...fanOut]),
      Buffer.from(sorted.map(([oid]) => oid).join(""), "hex"),
      uint32s(sorted.map(([, { crc }]) => crc)),
      uint32s(sorted.map(([, { offset }]) => offset)),
      packChecksum,
    ])
    return Buffer.concat([index, hash("sha1", index, "buffer")])
  }
}
