import { once } from "node:events"
import { Worker } from "node:worker_threads"
import * as Effect from "effect/Effect"
import * as Semaphore from "effect/Semaphore"
import { OrcaError } from "../../spec/errors.ts"
import { attempt } from "../attempt.ts"
import { builtFile } from "../package-info.ts"
import type { Entry } from "./catalogue.ts"
import type { LocalFile } from "./shelf.ts"

const THREADS = 2
/** A run that needs more ends its own thread, and not the server. */
const HEAP_MB = 1024

/** An upload's bundle is checked. A relayed run's is written first. */
export type Inspection = { readonly scratch: string; readonly bundle: string } & (
  | {
      readonly source: "upload"
      readonly runId: string
      readonly by: string
      readonly force: boolean
      readonly maxBytes: number
    }
  | { readonly source: "gateway"; readonly dir: string }
)

export interface Inspected {
  readonly entry: Entry
  readonly file: LocalFile
}

export type InspectionAnswer = Inspected | { readonly reason: string; readonly message: string }

export type Inspector = (job: Inspection) => Promise<Inspected>

async function inThread(job: Inspection): Promise<Inspected> {
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB }
  const thread = new Worker(builtFile("inspection-thread.js"), { workerData: job, resourceLimits })
  const [answer] = (await once(thread, "message").finally(() => thread.terminate())) as [InspectionAnswer]
  if ("reason" in answer) throw new OrcaError(answer)
  return answer
}

/** Runs wait for their turn, so memory does not grow with the number of clients. */
export function makeInspector(): Inspector {
  const turns = Semaphore.makeUnsafe(THREADS)
  return (job) => Effect.runPromise(turns.withPermit(attempt(() => inThread(job))))
}
