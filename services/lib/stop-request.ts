// How a worker tells the orchestrator that a replay has come to the point at which it is to stop.
import { watch, writeFileSync } from "node:fs"
import { join } from "node:path"

const MARKER = "stop"

export const requestStop = (launchDir: string): void => writeFileSync(join(launchDir, MARKER), "")

/** Call before the workers start. It watches until a request comes, or `until` aborts. */
export function stopRequests(launchDir: string, until: AbortSignal): AbortSignal {
  const stop = new AbortController()
  watch(launchDir, { signal: until }, (_kind, name) => name === MARKER && stop.abort())
  return stop.signal
}
