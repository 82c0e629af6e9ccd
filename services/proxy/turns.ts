import { dialectAt } from "../../spec/dialects/index.ts"
import type { Worker } from "../lib/service.ts"
import { within } from "../lib/wait.ts"
import type { Exchange } from "./recorder.ts"

/** A live agent is not kept waiting for long. A replay is in no hurry, and needs its snapshots to be right. */
const SNAPSHOT_WAIT_MS = { recording: 500, replaying: 10_000 }

/**
 * Tells the other layers of each model call. Its response must wait for the returned promise, because agents start
 * their tools while it is still streaming, and the snapshot has to come first.
 */
export function announceTurns(worker: Worker, replaying: boolean): (exchange: Exchange) => Promise<void> {
  const fswatch = worker.peer("fswatch")
  let shim = worker.peer("shim")
  return async ({ call, stamp, answer }) => {
    if (!(fswatch || shim) || !dialectAt(call.method, call.path)) return
    const told = Promise.all([
      shim?.call("agentStarted"),
      fswatch?.call("snapshot", { reason: "request", cause: stamp.id }),
    ])
    shim = undefined
    if (!(await within(SNAPSHOT_WAIT_MS[replaying ? "replaying" : "recording"], told))) answer.snapshotLate = true
  }
}
