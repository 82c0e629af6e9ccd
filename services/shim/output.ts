import type { Socket } from "node:net"
import { availableParallelism } from "node:os"
import { LIMITS } from "../../spec/limits.ts"
import { readIfPresent } from "../lib/files.ts"
import { within } from "../lib/wait.ts"
import { readFifo } from "./fifo.ts"

const END_WAIT = { stepMs: 20, calmSteps: 2, mostSteps: 45 }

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

/** Whether more processes want to run than can. Only Linux says. */
const isCrowded = (): boolean =>
  Number(/(\d+)\//.exec(readIfPresent("/proc/loadavg")?.toString() ?? "")?.[1]) > availableParallelism()

/**
 * A background child can hold a command's output open for ever, so its end is awaited only briefly. Time in which
 * the machine is crowded does not count, since the `tee` that copies the output may not have had its turn.
 */
export async function awaitEnd(outputs: readonly Output[]): Promise<void> {
  const closed = Promise.all(outputs.map((output) => output.closed))
  for (let step = 0, calm = 0; step < END_WAIT.mostSteps && calm < END_WAIT.calmSteps; step++) {
    if (await within(END_WAIT.stepMs, closed)) return
    calm = isCrowded() ? 0 : calm + 1
  }
}
