// When a session is over, if that is not simply when its agent exits.
import * as Effect from "effect/Effect"
import type { Manifest } from "../../spec/manifest.ts"
import type { TlsConfig } from "../../spec/tls.ts"
import { attempt } from "../attempt.ts"
import type { AgentExit } from "../session/agent.ts"
import type { SessionPlan } from "../session/plan.ts"
import type { Routes } from "../session/routes.ts"
import { takeSignals } from "../session/signals.ts"
import { outliveDescendants } from "./descendants.ts"

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const

const replayPatienceMs = ({ startedAt, endedAt = startedAt }: Manifest): number =>
  30_000 + 2 * Math.max(0, Date.parse(endedAt) - Date.parse(startedAt) || 0)

/** Ctrl-C ends the wait, and the run is then sealed as usual. What is still running is the user's, and is left alone. */
async function awaitDescendants(
  { runId, io, stop, mode, playing }: SessionPlan,
  interrupted: AbortSignal,
): Promise<void> {
  const byUser = new AbortController()
  // A person may have ended the recording's wait, and nobody is there to end its replay's.
  const overdue = mode === "replay" && playing ? AbortSignal.timeout(replayPatienceMs(playing.recorded)) : []
  const onWait = (count: number): void => {
    const what = count === 1 ? "1 process that it started is" : `${count} processes that it started are`
    if (io.output !== "none")
      process.stderr.write(`The command has ended, and ${what} running. Press Ctrl-C to finish now.\n`)
  }
  const giveBack = io.signals ? takeSignals(ENDING_SIGNALS, () => byUser.abort()) : undefined
  try {
    await outliveDescendants(runId, AbortSignal.any([byUser.signal, interrupted, stop ?? [], overdue].flat()), onWait)
  } finally {
    giveBack?.()
  }
}

export const runToItsEnd = Effect.fnUntraced(function* <Failure, Needs>(
  plan: SessionPlan,
  routes: Routes,
  tls: TlsConfig | undefined,
  runAgent: Effect.Effect<AgentExit, Failure, Needs>,
) {
  const { remote } = plan
  const startedAt = performance.now()
  const lasted = (exit: AgentExit): AgentExit => ({ ...exit, durationMs: Math.round(performance.now() - startedAt) })
  if (remote) {
    yield* attempt(() => remote.serve(routes, tls))
    return lasted({ exitCode: 0, durationMs: 0, stdin: Buffer.alloc(0) })
  }
  const exit = yield* runAgent
  // A known agent is no launcher: what it leaves behind is a server that one of its commands started.
  if (!tls || plan.adapter.binary || exit.signal) return exit
  yield* Effect.promise((interrupted) => awaitDescendants(plan, interrupted))
  return lasted(exit)
})
