// Reads a run while it is being recorded.

import { createReadStream } from "node:fs"
import { buffer } from "node:stream/consumers"
import { setTimeout as sleep } from "node:timers/promises"
import type { TraceEvent } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import { type Run, readManifest, streamEvents } from "../../spec/reader.ts"
import { eventsAsHeld } from "../../spec/without-snapshots.ts"
import { type RunState, stateOf } from "./runs.ts"

/** No watcher tells of a recording that has died, so the log is polled. */
const POLL_MS = 150

export interface RunUpdate {
  /** All of the run so far. It is a new object each time. */
  readonly run: Run
  /** What is new, in `seq` order. */
  readonly fresh: readonly TraceEvent[]
  readonly state: RunState
}

/** Yields what is there, then again whenever there is more. The last update is the first that is not `recording`. */
export async function* followRun(dir: string, signal?: AbortSignal): AsyncGenerator<RunUpdate> {
  let events: readonly TraceEvent[] = []
  let offset = 0
  for (let isFirst = true; !signal?.aborted; isFirst = false) {
    // The state comes first: once it says that the run has ended, the log is whole.
    const seen = stateOf({ dir, manifest: readManifest(dir) })
    const manifest = readManifest(dir)
    const state = seen === "died" && manifest.status !== "recording" ? manifest.status : seen
    const bytes = await buffer(createReadStream(runPaths(dir).events, { start: offset }))
    const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1)
    offset += whole.length
    const fresh = eventsAsHeld(manifest, streamEvents(dir, whole.toString().split("\n")))
    if (isFirst || fresh.length > 0 || state !== "recording") {
      events = [...events, ...fresh].sort((a, b) => a.clock - b.clock)
      yield { run: { dir, manifest, events }, fresh, state }
    }
    if (state !== "recording") return
    await sleep(POLL_MS)
  }
}
