// Compression is half the cost of a first snapshot, so other cores do it while this one reads on.
import { once } from "node:events"
import { availableParallelism } from "node:os"
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads"
import { type Batch, batchOf, contentsOf } from "../lib/snapshots/compress.ts"
import type { Compressor, OnCompressed } from "../lib/snapshots/pack-writer.ts"

const MOST_THREADS = Math.min(availableParallelism() - 1, 3)
const BATCHES_EACH = 6

interface Thread {
  readonly worker: Worker
  readonly port: MessagePort
  readonly waiting: OnCompressed[]
  readonly failed: Promise<never>
}

function startThread(): Thread {
  const { port1: port, port2 } = new MessageChannel()
  const worker = new Worker(new URL("compress-thread.js", import.meta.url), {
    workerData: port2,
    transferList: [port2],
  })
  const failed = once(worker, "error").then(([error]) => Promise.reject(error))
  failed.catch(() => {})
  return { worker, port, waiting: [], failed }
}

const deliver = ({ waiting }: Thread, batch: Batch): void => waiting.shift()?.(contentsOf(batch))

/** The scan never yields to the event loop, so results are fetched, and not awaited, until it is over. */
function collect(thread: Thread): void {
  for (let got = receiveMessageOnPort(thread.port); got; got = receiveMessageOnPort(thread.port))
    deliver(thread, got.message)
}

export class CompressThreads implements Compressor {
  readonly #threads: Thread[] = []

  offer(contents: readonly Uint8Array[], onCompressed: OnCompressed): boolean {
    this.#threads.forEach(collect)
    const hasRoom = ({ waiting }: Thread): boolean => waiting.length < BATCHES_EACH
    if (!this.#threads.some(hasRoom) && this.#threads.length < MOST_THREADS) this.#threads.push(startThread())
    const thread = this.#threads.find(hasRoom)
    thread?.waiting.push(onCompressed)
    thread?.port.postMessage(batchOf(contents))
    return thread !== undefined
  }

  async drain(): Promise<void> {
    for (const thread of this.#threads) {
      while (thread.waiting.length > 0) {
        const [batch] = await Promise.race([once(thread.port, "message"), thread.failed])
        deliver(thread, batch)
        collect(thread)
      }
    }
  }

  close(): void {
    for (const { worker } of this.#threads) void worker.terminate()
  }
}
