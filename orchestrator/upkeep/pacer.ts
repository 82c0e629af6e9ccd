import { setImmediate as nextTurn } from "node:timers/promises"

/** Between turns of the event loop, in which the run's lock is refreshed and Ctrl-C is heard. */
const WORK_MS = 200

/** Returns what a long, synchronous loop awaits at each step. */
export function pacer(): () => Promise<void> {
  let due = performance.now() + WORK_MS
  return async () => {
    if (performance.now() < due) return
    await nextTurn()
    due = performance.now() + WORK_MS
  }
}
