import { LIMITS } from "../../spec/limits.ts"

const NO_SPACE: Buffer = Buffer.alloc(0)

/** Requests are large and come again and again. New space for each would be paged in, and lie about until a collection. */
const spares: Buffer[] = []

/** Keeps a body up to the size limit, and only counts the rest. */
export class BodyCapture {
  #space = NO_SPACE
  #kept = 0
  size = 0

  /** In the space of a body that has been released, if there is one. */
  static reusing(): BodyCapture {
    const body = new BodyCapture()
    body.#space = spares.pop() ?? NO_SPACE
    return body
  }

  get isTruncated(): boolean {
    return this.size > LIMITS.bodyBytes
  }

  add(chunk: Buffer): void {
    this.size += chunk.length
    if (this.isTruncated) return
    const needed = this.#kept + chunk.length
    if (needed > this.#space.length) {
      const larger = Buffer.allocUnsafe(Math.min(needed * 2, LIMITS.bodyBytes))
      larger.set(this.bytes())
      this.#space = larger
    }
    this.#space.set(chunk, this.#kept)
    this.#kept = needed
  }

  /** The result holds until `release`. */
  bytes(): Buffer {
    return this.#space.subarray(0, this.#kept)
  }

  release(): void {
    const spareBytes = spares.reduce((sum, spare) => sum + spare.length, this.#space.length)
    if (this.#space !== NO_SPACE && spareBytes <= LIMITS.bodyBytes) spares.push(this.#space)
    this.#space = NO_SPACE
    this.#kept = 0
  }
}
