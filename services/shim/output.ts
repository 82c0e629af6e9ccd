import type { Socket } from "node:net"
import { LIMITS } from "../../spec/limits.ts"
import { readFifo } from "./fifo.ts"

/** One output stream of a command. Reading goes on past the limit, so that the command is never held up. */
export class Output {
  readonly closed: Promise<void>
  readonly #socket: Socket
  readonly #chunks: Buffer[] = []
  #size = 0

  constructor(path: string) {
    this.#socket = readFifo(path).on("data", (chunk) => {
      if (this.#size < LIMITS.outputBytes) this.#chunks.push(chunk)
      this.#size += chunk.length
    })
    this.closed = new Promise((resolve) => this.#socket.on("close", resolve))
  }

  get isTruncated(): boolean {
    return this.#size > LIMITS.outputBytes
  }

  text(): string {
    return Buffer.concat(this.#chunks).toString("utf8", 0, LIMITS.outputBytes)
  }

  close(): void {
    this.#socket.destroy()
  }
}
