// Runs one job of a comparison.
import * as Effect from "effect/Effect"
import { type Run, readRun } from "../../spec/reader.ts"
import { type ForkOptions, forkRun } from "../api/fork.ts"
import { attempt } from "../attempt.ts"
import type { Prices } from "../models/prices.ts"
import { wasLive } from "../projections/cost.ts"
import { turnsOf } from "../projections/exchanges.ts"
import { forkReport } from "../projections/fork-report.ts"
import { checkpointsOf } from "../projections/snapshots.ts"
import type { Project } from "../store/project.ts"
import type { StoredRun } from "../store/runs.ts"
import { isOwnRun } from "../store/trust.ts"
import type { Trial } from "./comparison.ts"
import { type Job, limitsLeft, totalEffort } from "./jobs.ts"

export interface Bench {
  readonly project: Project
  readonly comparisonId: string
  readonly prices: Prices
  /** The runs that this comparison made before it was interrupted, newest first. */
  readonly earlier: readonly StoredRun[]
}

/** The turns that an interrupted fork had paid for are on its tape, so it is forked in turn, where it stopped. */
function wayOn(job: Job, attempts: readonly Run[], options: ForkOptions): { recorded: Run; options: ForkOptions } {
  for (const run of attempts) {
    const last = checkpointsOf(run).at(-1)
    if (
      last &&
      turnsOf(run.events)
        .slice(0, last.turn - 1)
        .some(wasLive)
    ) {
      const inherited = { say: undefined, systemAppend: undefined, toolResults: undefined }
      return { recorded: run, options: { ...options, ...inherited, from: last.seq } }
    }
  }
  return { recorded: job.recorded, options: { ...options, from: job.label.from } }
}

/** Whatever goes wrong is this trial's `error`, and the others go on. */
export const runTrial = Effect.fnUntraced(function* (bench: Bench, job: Job, given: ForkOptions) {
  const { project, prices, earlier, comparisonId } = bench
  const attempts = yield* attempt(() =>
    earlier
      .filter((run) => run.manifest.fork?.comparison?.job === job.index && isOwnRun(project, run))
      .map(({ dir }) => readRun(dir)),
  ).pipe(Effect.orElseSucceed((): Run[] => []))
  const spent = totalEffort(attempts.map((run) => forkReport(run, prices)))
  const { recorded, options } = wayOn(job, attempts, { ...given, ...limitsLeft(given, spent), model: job.label.model })
  return yield* forkRun(project, recorded, options, { id: comparisonId, job: job.index }).pipe(
    Effect.match({
      onSuccess: (fork): Trial => {
        const { verdict, reason, runId, stopped, divergences } = fork
        return { ...job.label, verdict, reason, runId, stopped, divergences, ...totalEffort([spent, fork]) }
      },
      onFailure: ({ message }): Trial => ({
        ...job.label,
        verdict: "error",
        reason: message,
        runId: null,
        stopped: null,
        divergences: 0,
        ...spent,
      }),
    }),
  )
})
