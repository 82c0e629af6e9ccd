import { setImmediate as nextTurn } from "node:timers/promises"
import * as Effect from "effect/Effect"
import type { FswatchCalls, FswatchConfig } from "../../spec/bus.ts"
import { runService, type Worker } from "../lib/service.ts"
import { keepIgnored } from "../lib/store-guard.ts"
import { Snapshotter } from "./snapshotter.ts"
import { Watcher } from "./watcher.ts"

const FOLLOW_EVERY_MS = 200

/** The watcher's events were queued before the call that asks for a snapshot, but may be read after it. */
async function letEventsArrive(): Promise<void> {
  await nextTurn()
  await nextTurn()
}

const start = Effect.fnUntraced(function* (config: FswatchConfig, { reporter, launchDir }: Worker) {
  const snapshotter = yield* Effect.acquireRelease(
    Effect.promise(() => Snapshotter.start(config, new Watcher(), reporter, launchDir)),
    (started) => Effect.promise(() => started.finish()),
  )
  if (config.follow) {
    yield* Effect.sync(() => snapshotter.take("change")).pipe(
      Effect.delay(FOLLOW_EVERY_MS),
      Effect.forever,
      Effect.forkScoped,
    )
  }
  return {
    async snapshot({ reason, cause }: Parameters<FswatchCalls["snapshot"]>[0]): Promise<string | undefined> {
      await letEventsArrive()
      const tree = snapshotter.take(reason, cause)
      await keepIgnored(config.root)
      return tree
    },
  }
})

void runService<FswatchConfig, FswatchCalls>({ name: "fswatch", start })
