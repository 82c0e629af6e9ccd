import { randomUUID } from "node:crypto"
import { createReadStream, statSync } from "node:fs"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import type { StartProcess } from "../../services/lib/process.ts"
import { LIMITS } from "../../spec/limits.ts"
import type { Environment } from "../../spec/plugin.ts"
import { exitCodeOf } from "../session/agent.ts"

export interface CommandOptions {
  readonly env: Environment
  readonly timeoutMs?: number
  readonly signal?: AbortSignal
}

export interface CommandResult {
  readonly exitCode: number
  /** The last megabyte of stdout and stderr together. */
  readonly output: string
  readonly durationMs: number
  readonly timedOut: boolean
}

/** Runs a shell command to its end, and then ends whatever it left running. */
export async function runCommand(
  start: StartProcess,
  { cwd, launchDir }: { cwd: string; launchDir: string },
  command: string,
  { env, timeoutMs, signal }: CommandOptions,
): Promise<CommandResult> {
  signal?.throwIfAborted()
  const log = { file: join(launchDir, `${randomUUID()}.log`) }
  const startedAt = performance.now()
  const shell = { command: "/bin/sh", args: ["-c", command], cwd, env: { ...env, PWD: cwd } }
  const child = await start({ ...shell, stdio: ["ignore", log, log], detached: true })
  const stop = (): void => child.kill("SIGKILL")
  const timeout = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs)
  for (const reason of [signal, timeout]) reason?.addEventListener("abort", stop)
  if (signal?.aborted) stop()
  const end = await child.exited
  for (const reason of [signal, timeout]) reason?.removeEventListener("abort", stop)
  const [durationMs, timedOut] = [Math.round(performance.now() - startedAt), timeout?.aborted === true]
  stop()
  const tail = createReadStream(log.file, { start: Math.max(0, statSync(log.file).size - LIMITS.outputBytes) })
  return { exitCode: exitCodeOf(end), output: await text(tail), durationMs, timedOut }
}
