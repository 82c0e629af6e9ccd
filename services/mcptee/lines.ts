import { LIMITS } from "../../spec/limits.ts"

const LINE_FEED = 0x0a
const TOO_LONG = "A line past the size limit passed here, and was not kept."

/** Cuts bytes into lines, wherever the chunks end, and holds no more than the size limit. */
export class LineCutter {
  #pieces: Buffer[] = []
  #size = 0

  push(chunk: Buffer): string[] {
    const lines: string[] = []
    let start = 0
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      this.#keep(chunk.subarray(start, end))
      lines.push(...this.end())
      start = end + 1
    }
    this.#keep(chunk.subarray(start))
    return lines
  }

  /** The line so far, if there is one. */
  end(): string[] {
    const line = this.#size > LIMITS.bodyBytes ? TOO_LONG : Buffer.concat(this.#pieces).toString().trimEnd()
    this.#pieces = []
    this.#size = 0
    return line === "" ? [] : [line]
  }

  #keep(piece: Buffer): void {
    this.#size += piece.length
    if (this.#size <= LIMITS.bodyBytes) this.#pieces.push(piece)
  }
}
