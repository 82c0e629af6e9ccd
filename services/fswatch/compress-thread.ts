import { type MessagePort, workerData } from "node:worker_threads"
import { type Batch, batchOf, compress, contentsOf } from "../lib/snapshots/compress.ts"

const port: MessagePort = workerData
port.on("message", (batch: Batch) => port.postMessage(batchOf(contentsOf(batch).map(compress))))
