import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { constants } from "node:os"
import * as Effect from "effect/Effect"
import { agentPidFile } from "../../services/lib/bus/address.ts"
import { type ProcessEnd, type StartedProcess, type StartProcess, startProcess } from "../../services/lib/process.ts"
import { within } from "../../services/lib/wait.ts"
import type { Launch } from "../../spec/plugin.ts"
import { attempt } from "../attempt.ts"
import { relaySignals } from "./signals.ts"
import { openStdin, type StdinSource } from "./stdin.ts"

export const GRACE_MS = 3000

/** How the agent is connected to this process. */
export interface AgentIo {
  readonly stdin: StdinSource
  /** Where its stdout goes. Its stderr goes to ours, unless this is `none`. */
  readonly output: "stdout" | "stderr" | "none"
  /** Pass this process's signals on to it. */
  readonly signals: boolean
  /** Given all that was piped to it, as soon as that has ended. */
  readonly onInput?: (input: Buffer) => void
}

export interface AgentExit {
  /** As a shell gives it: 128 plus the signal's number when one ended it. */
  readonly exitCode: number
  readonly signal?: string
  readonly durationMs: number
  readonly stdin: Buffer
}

const OUTPUTS = { stdout: [1, 2], stderr: [2, 2], none: ["ignore", "ignore"] } as const

export const exitCodeOf = ([code, signal]: ProcessEnd): number => code ?? 128 + constants.signals[signal ?? "SIGKILL"]

export async function endPolitely(child: StartedProcess): Promise<void> {
  child.kill("SIGTERM")
  if (!(await within(GRACE_MS, child.exited))) child.kill("SIGKILL")
}

/** Runs the agent to its end. `launch.env` is its whole environment. Interrupting this ends the agent. */
export const runAgent = Effect.fnUntraced(function* (
  { command, args, env }: Launch,
  cwd: string,
  io: AgentIo,
  launchDir: string,
  { start = startProcess, stop }: { start?: StartProcess; stop?: AbortSignal } = {},
) {
  const stdin = yield* attempt(() => openStdin(io.stdin, launchDir))
  const startedAt = performance.now()
  // Not Effect's spawner: the agent must share our process group and terminal, and a signal is a normal end for it.
  const child = yield* Effect.acquireRelease(
    attempt(() => start({ command, args, cwd, env, stdio: [stdin.stdio, ...OUTPUTS[io.output]] })),
    (started) => Effect.promise(() => endPolitely(started)),
  )
  stdin.launched()
  stdin.whole?.then(io.onInput, () => {})
  if (stop) void (stop.aborted ? Promise.resolve() : once(stop, "abort")).then(() => endPolitely(child))
  yield* Effect.ignore(Effect.try(() => writeFileSync(agentPidFile(launchDir), String(child.pid))))
  if (io.signals)
    yield* Effect.acquireRelease(
      Effect.sync(() => relaySignals(child)),
      (undo) => Effect.sync(undo),
    )
  const end = yield* attempt(() => child.exited)
  const exit: AgentExit = {
    exitCode: exitCodeOf(end),
    signal: end[1] ?? undefined,
    durationMs: Math.round(performance.now() - startedAt),
    stdin: yield* attempt(() => stdin.finish()),
  }
  return exit
}, Effect.scoped)
