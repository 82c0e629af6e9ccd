import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { constants } from "node:os"
import * as Effect from "effect/Effect"
import { agentPidFile } from "../../services/lib/bus/address.ts"
import { within } from "../../services/lib/wait.ts"
import type { Launch } from "../../spec/plugin.ts"
import { attempt } from "../attempt.ts"
import { relaySignals } from "./signals.ts"
import { openStdin, type StdinSource } from "./stdin.ts"

const GRACE_MS = 3000

/** How the agent is connected to this process. */
export interface AgentIo {
  readonly stdin: StdinSource
  /** Where its stdout goes. Its stderr goes to ours, unless this is `none`. */
  readonly output: "stdout" | "stderr" | "none"
  /** Pass this process's signals on to it. */
  readonly signals: boolean
}

export interface AgentExit {
  /** As a shell gives it: 128 plus the signal's number when one ended it. */
  readonly exitCode: number
  readonly signal?: string
  readonly durationMs: number
  readonly stdin: Buffer
}

const OUTPUTS = { stdout: [1, 2], stderr: [2, 2], none: ["ignore", "ignore"] } as const

async function endPolitely(child: ChildProcess): Promise<void> {
  if (!child.kill("SIGTERM") || (await within(GRACE_MS, once(child, "exit")))) return
  child.kill("SIGKILL")
}

/** Runs the agent to its end. `launch.env` is its whole environment. Interrupting this ends the agent. */
export const runAgent = Effect.fnUntraced(function* (launch: Launch, cwd: string, io: AgentIo, launchDir: string) {
  const stdin = yield* attempt(() => openStdin(io.stdin, launchDir))
  const startedAt = performance.now()
  // Not Effect's spawner: the agent must share our process group and terminal, and a signal is a normal end for it.
  const child = yield* Effect.acquireRelease(
    attempt(() =>
      spawn(launch.command, launch.args, { cwd, env: launch.env, stdio: [stdin.stdio, ...OUTPUTS[io.output]] }),
    ),
    (started) => Effect.promise(() => endPolitely(started)),
  )
  const exited = once(child, "exit") as Promise<[number | null, NodeJS.Signals | null]>
  stdin.launched()
  yield* Effect.ignore(Effect.try(() => writeFileSync(agentPidFile(launchDir), String(child.pid))))
  if (io.signals)
    yield* Effect.acquireRelease(
      Effect.sync(() => relaySignals(child)),
      (undo) => Effect.sync(undo),
    )
  const [code, signal] = yield* attempt(() => exited)
  const exit: AgentExit = {
    exitCode: code ?? 128 + constants.signals[signal ?? "SIGKILL"],
    signal: signal ?? undefined,
    durationMs: Math.round(performance.now() - startedAt),
    stdin: yield* attempt(() => stdin.finish()),
  }
  return exit
}, Effect.scoped)
