import { Packr } from "msgpackr/pack"
import type { Frame } from "../../../spec/bus.ts"

const HEADER_BYTES = 4
const MAX_FRAME_BYTES = 2 ** 30

// `moreTypes` carries the regular expressions in an adapter's rules.
const codec = new Packr({ useRecords: false, moreTypes: true, int64AsType: "number", variableMapSize: true })

export function encodeFrame(frame: Frame): Buffer {
  const payload = codec.pack(frame)
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + payload.length)
  bytes.writeUInt32BE(payload.length)
  payload.copy(bytes, HEADER_BYTES)
  return bytes
}

/** Takes bytes cut anywhere. A large frame's chunks are joined once, when the last has come. */
export class FrameDecoder {
  #chunks: Buffer[] = []
  #buffered = 0
  #needed = HEADER_BYTES

  push(chunk: Buffer): Frame[] {
    this.#chunks.push(chunk)
    this.#buffered += chunk.length
    if (this.#buffered < this.#needed) return []
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks)
    const frames: Frame[] = []
    for (;;) {
      this.#needed = HEADER_BYTES + (rest.length < HEADER_BYTES ? 0 : rest.readUInt32BE())
      if (this.#needed > MAX_FRAME_BYTES) throw new RangeError("A bus frame is past the size limit.")
      if (rest.length < this.#needed) break
      frames.push(codec.unpack(rest.subarray(HEADER_BYTES, this.#needed)))
      rest = rest.subarray(this.#needed)
    }
    this.#chunks = rest.length === 0 ? [] : [rest]
    this.#buffered = rest.length
    return frames
  }
}
