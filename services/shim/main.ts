import { rmSync, writeFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import type { ShimCalls, ShimConfig } from "../../spec/bus.ts"
import { runService, type Worker } from "../lib/service.ts"
import { within } from "../lib/wait.ts"
import { innerCommand } from "./inner-command.ts"
import type { OnCommand, Outcome } from "./slot.ts"
import { offerSlots } from "./slot-pool.ts"

const SNAPSHOT_WAIT_MS = 2000

interface Running {
  readonly slot: string
  launcher?: true
  readonly report: (outcome: Outcome) => string
}

const start = Effect.fnUntraced(function* ({ dir, replaying, wrappedCommand }: ShimConfig, worker: Worker) {
  const { reporter } = worker
  const fswatch = worker.peer("fswatch")
  const proxy = replaying ? worker.peer("proxy") : undefined
  const running = new Set<Running>()

  const onCommand =
    (slot: string): OnCommand =>
    ({ command: line, cwd }) => {
      const data = { command: innerCommand(line, wrappedCommand), cwd }
      const id = reporter.report("shell.command", data)
      const startedAt = performance.now()
      const report = (outcome: Outcome): string => {
        const durationMs = Math.round(performance.now() - startedAt)
        return reporter.report("shell.result", { ...outcome, durationMs, launcher: command.launcher }, { causes: [id] })
      }
      const command: Running = { slot, report }
      running.add(command)
      return async (outcome) => {
        if (!running.delete(command)) return
        const cause = report(outcome)
        if (command.launcher) return rmSync(`${slot}.launcher`, { force: true })
        if (fswatch) await within(SNAPSHOT_WAIT_MS, fswatch.call("snapshot", { reason: "command", cause }))
        await proxy?.call("commandExited", { command: data.command }).catch(() => {})
      }
    }

  offerSlots(dir, worker.context.restarts, onCommand)
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => {
      for (const command of running) command.report({ exitCode: null })
      running.clear()
    }),
  )
  return {
    agentStarted(): void {
      for (const command of running) {
        command.launcher = true
        writeFileSync(`${command.slot}.launcher`, "")
      }
    },
  }
})

await runService<ShimConfig, ShimCalls>({ name: "shim", start })
