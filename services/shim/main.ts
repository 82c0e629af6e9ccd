import { rmSync, writeFileSync } from "node:fs"
import * as Effect from "effect/Effect"
import type { ShimCalls, ShimConfig } from "../../spec/bus.ts"
import type { EventData } from "../../spec/events.ts"
import { readIfPresent } from "../lib/files.ts"
import { readCounts, wasBlocked } from "../lib/network-counters.ts"
import { runService, type Worker } from "../lib/service.ts"
import { within } from "../lib/wait.ts"
import { watchCommits } from "./commit-dates.ts"
import { capturedWord, innerCommand } from "./inner-command.ts"
import { Prompter } from "./prompter.ts"
import type { OnCommand, Outcome } from "./slot.ts"
import { offerSlots } from "./slot-pool.ts"

const SNAPSHOT_WAIT_MS = 2000

type Result = Omit<EventData<"shell.result">, "durationMs">

interface Running {
  readonly slot: string
  launcher?: true
  readonly report: (result: Result) => string
}

const start = Effect.fnUntraced(function* (config: ShimConfig, worker: Worker) {
  const { dir, tape, outside = "" } = config
  const { reporter } = worker
  const fswatch = worker.peer("fswatch")
  const proxy = tape && worker.peer("proxy")
  const prompter = tape && new Prompter(config, tape, worker)
  const commitDateSince = yield* Effect.promise(() => watchCommits(config.root))
  const running = new Set<Running>()

  /** Returns what to call when the command has ended. */
  const watchNetwork = (command: string, id: string): (() => void) => {
    const counters = tape?.networkCounters
    const before = counters && readCounts(counters)
    return () => {
      if (before && wasBlocked(before, readCounts(counters)))
        reporter.report("replay.note", { kind: "blocked", message: command }, { causes: [id] })
    }
  }

  const onCommand =
    (slot: string): OnCommand =>
    ({ command: line, cwd }) => {
      const text = innerCommand(line, config.wrappedCommand)
      const named = capturedWord(line, config.cwdFile)
      const cwdFile = named && outside + named
      const id = reporter.report("shell.command", { command: text, cwd })
      const [startedAt, startedMs] = [performance.now(), Date.now()]
      const report = (result: Result): string => {
        const durationMs = Math.round(performance.now() - startedAt)
        return reporter.report("shell.result", { ...result, durationMs, launcher: command.launcher }, { causes: [id] })
      }
      const command: Running = { slot, report }
      running.add(command)
      const noteBlocked = watchNetwork(text, id)
      const verdict = prompter?.decide({ id, command: text, cwdFile })
      let givenDate: string | undefined
      void verdict?.then(({ commitDate }) => {
        givenDate = commitDate
      })
      const onEnd = async (outcome: Outcome): Promise<void> => {
        if (!running.delete(command)) return
        if (command.launcher) {
          report(outcome)
          return rmSync(`${slot}.launcher`, { force: true })
        }
        noteBlocked()
        const endCwd = cwdFile && readIfPresent(cwdFile)?.toString().replace(/\n$/, "")
        const cause = report({ ...outcome, endCwd, commitDate: commitDateSince(startedMs) ?? givenDate })
        if (fswatch) await within(SNAPSHOT_WAIT_MS, fswatch.call("snapshot", { reason: "command", cause }))
        await proxy?.call("commandExited", { command: text }).catch(() => {})
      }
      return { verdict, onEnd }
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

void runService<ShimConfig, ShimCalls>({ name: "shim", start })
