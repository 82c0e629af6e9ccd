import { closeSync, openSync, readFileSync, readSync } from "node:fs"
import { inflateSync } from "node:zlib"
import { LIMITS } from "../../../spec/limits.ts"
import { OID_BYTES } from "./objects.ts"

const FAN_OUT = 8
const NAMES = FAN_OUT + 256 * 4

/** Reads the packs that `PackWriter` writes. */
export class PackReader {
  readonly #index: Buffer

  /** `path` has no ending. */
  constructor(readonly path: string) {
    this.#index = readFileSync(`${path}.idx`)
  }

  ids(): string[] {
    const count = Math.min(this.#countBelow(256), this.#index.length / OID_BYTES)
    return Array.from({ length: count }, (_, at) => this.#idAt(at))
  }

  offsetOf(oid: string): number | undefined {
    // The first bytes nearly always decide, and need no call into native code.
    const lead = Number.parseInt(oid.slice(0, 6), 16)
    let low = this.#countBelow(lead >>> 16)
    let high = this.#countBelow((lead >>> 16) + 1)
    while (low < high) {
      const middle = (low + high) >>> 1
      const order = lead - (this.#index.readUInt32BE(NAMES + middle * OID_BYTES) >>> 8)
      const id = order === 0 ? this.#idAt(middle) : undefined
      if (id === oid) return this.#index.readUInt32BE(NAMES + this.#countBelow(256) * (OID_BYTES + 4) + middle * 4)
      if (id === undefined ? order < 0 : oid < id) high = middle
      else low = middle + 1
    }
    return undefined
  }

  read(offset: number): Buffer {
    const file = openSync(`${this.path}.pack`, "r")
    const bytesAt = (position: number, length: number): Buffer => {
      const bytes = Buffer.allocUnsafe(length)
      return bytes.subarray(0, readSync(file, bytes, 0, length, position))
    }
    try {
      const header = bytesAt(offset, 6)
      const length = header.findIndex((byte) => byte < 0x80) + 1
      const size =
        header.subarray(1, length).reduceRight((sum, byte) => sum * 128 + (byte & 0x7f), 0) * 16 +
        ((header[0] ?? 0) & 0x0f)
      // The pack does not say how long the compressed data is, but it is never much longer than the content.
      const longest = Math.ceil(Math.min(size, LIMITS.fileBytes) * 1.15) + 64
      return inflateSync(bytesAt(offset + length, longest), { maxOutputLength: LIMITS.fileBytes })
    } finally {
      closeSync(file)
    }
  }

  #idAt(at: number): string {
    return this.#index.toString("hex", NAMES + at * OID_BYTES, NAMES + (at + 1) * OID_BYTES)
  }

  #countBelow(firstByte: number): number {
    return firstByte === 0 ? 0 : this.#index.readUInt32BE(FAN_OUT + (firstByte - 1) * 4)
  }
}
