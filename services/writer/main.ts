import { rmSync } from "node:fs"
import * as Effect from "effect/Effect"
import type { WorkerCalls, WriterCalls, WriterConfig } from "../../spec/bus.ts"
import { busAddress } from "../lib/bus/address.ts"
import { BusClient } from "../lib/bus/client.ts"
import { runService, type Worker } from "../lib/service.ts"
import { within } from "../lib/wait.ts"
import { HOLD_BACK_MICROS, HoldBack } from "./hold-back.ts"
import { RunWriter } from "./run-writer.ts"

const TICK_MS = 30
const LAST_EVENTS_MS = 3000

const start = Effect.fnUntraced(function* (config: WriterConfig, { clock, context, launchDir }: Worker) {
  const writer = new RunWriter(config, launchDir, context.restarts > 0)
  const queue = new HoldBack(writer.storedIds)
  let waiting: { clock: number; acknowledge: () => void }[] = []
  let timer: NodeJS.Timeout | undefined

  const flush = (upTo: number): void => {
    writer.write(queue.release(upTo))
    for (const batch of waiting) if (batch.clock <= upTo) batch.acknowledge()
    waiting = waiting.filter((batch) => batch.clock > upTo)
  }
  const tick = (): void => {
    flush(clock.tick() - HOLD_BACK_MICROS)
    timer = waiting.length > 0 ? setTimeout(tick, TICK_MS) : undefined
  }
  const seal = (): ReturnType<WriterCalls["seal"]> => {
    flush(Infinity)
    return writer.seal()
  }
  yield* Effect.addFinalizer(() => Effect.sync(seal))

  const append: (...params: Parameters<WriterCalls["append"]>) => Promise<void> = ({ events, now }) =>
    new Promise((acknowledge) => {
      for (const event of events) queue.add(event)
      waiting.push({ clock: events.reduce((latest, event) => Math.max(latest, event.clock), 0), acknowledge })
      if (now) flush(Infinity)
      else if (!timer) timer = setTimeout(tick, TICK_MS)
    })
  return { append, seal, amend: writer.amend.bind(writer) }
})

/** With the orchestrator gone, the writer is the last to leave, and tidies up. */
async function onAbandoned({ launchDir, context, clock }: Worker): Promise<void> {
  process.on("exit", () => rmSync(launchDir, { recursive: true, force: true }))
  const others = context.workers.filter((name) => name !== "writer")
  const stopped = others.map((name) => new BusClient<WorkerCalls>(busAddress(launchDir, name), clock).call("stop"))
  await within(LAST_EVENTS_MS, Promise.all(stopped))
}

void runService<WriterConfig, WriterCalls>({ name: "writer", start, onAbandoned })
