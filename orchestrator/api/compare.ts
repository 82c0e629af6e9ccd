import { randomBytes } from "node:crypto"
import * as Effect from "effect/Effect"
import { redactValue } from "../../services/lib/redaction/events.ts"
import { Redactor } from "../../services/lib/redaction/redactor.ts"
import { misuse } from "../../spec/errors.ts"
import { attempt } from "../attempt.ts"
import type { Comparison, Trial } from "../compare/comparison.ts"
import { isResultOf, type Job, jobsOf, planDigest, type Subject } from "../compare/jobs.ts"
import { differencesOf, scoresOf } from "../compare/statistics.ts"
import { runTrial } from "../compare/trial.ts"
import { forkPointOf } from "../fork/cursor.ts"
import { requireCount } from "../fork/limits.ts"
import { loadPrices } from "../models/prices.ts"
import { redactionFor } from "../session/redaction-config.ts"
import { listComparisons, lockComparison, type StoredComparison, saveComparison } from "../store/comparisons.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { scanRuns } from "../store/runs.ts"
import { requireTrust } from "../store/trust.ts"
import { readUserConfig } from "../store/user-config.ts"
import { checkForkOptions, type ForkOptions, type ForkStep } from "./fork.ts"
import { openRecording } from "./repeat.ts"

const MOST = { trials: 1000, jobs: 64 }

export interface CompareProgress {
  readonly done: number
  readonly total: number
  readonly running: readonly ({ readonly model: string } & ForkStep)[]
  /** The fork that has just ended, if that is the news. */
  readonly ended?: Trial
}

export interface CompareOptions
  extends Omit<ForkOptions, "model" | "onStep" | "output" | "relaySignals" | "interactive"> {
  /** The default is those chosen with `setup`. */
  readonly models?: readonly string[]
  /** Forks of each run on each model. The default is 1. */
  readonly trials?: number
  /** Add the model that the recording used. */
  readonly control?: boolean
  /** Forks at a time. The default is 1. */
  readonly jobs?: number
  /** Takes the place of `onProgress`. */
  readonly onStatus?: (progress: CompareProgress) => void
}

export interface CompareResult extends Comparison {
  /** How many results come from an earlier, interrupted call. */
  readonly resumed: number
}

function checkCompareOptions(options: CompareOptions): void {
  checkForkOptions(options)
  requireCount("--trials", options.trials, MOST.trials)
  requireCount("--jobs", options.jobs, MOST.jobs)
  if (options.isolation === "in-place" || options.isolation === "restore")
    throw misuse("A comparison leaves the working tree alone, so it takes neither --in-place nor --restore.")
}

async function openSubjects(project: Project, names: readonly string[], options: CompareOptions): Promise<Subject[]> {
  const subjects = new Map<string, Subject>()
  for (const name of names.length > 0 ? names : ["last"]) {
    const [, run = name, seq] = /^(.+)@(\d+)$/.exec(name) ?? []
    const recorded = openRecording(project, run)
    const point = forkPointOf(recorded, { ...options, from: seq ? Number(seq) : options.from })
    await requireTrust(project, recorded, options)
    subjects.set(`${recorded.manifest.id}@${point.checkpoint.seq}`, { recorded, point })
  }
  return [...subjects.values()]
}

async function planJobs(project: Project, names: readonly string[], options: CompareOptions): Promise<Job[]> {
  checkCompareOptions(options)
  const models = (options.models ?? readUserConfig(project).models ?? []).map((model) => model.trim()).filter(Boolean)
  if (models.length === 0 && !options.control)
    throw misuse("Name the models with --models a,b, or choose them once with `orca setup`.")
  return jobsOf(await openSubjects(project, names, options), models, options.trials ?? 1, options.control ?? false)
}

/** The same comparison, if it was interrupted. Errors that cost nothing get another try, since their cause may be mended. */
function openLedger(project: Project, jobs: readonly Job[], options: CompareOptions): StoredComparison {
  const plan = planDigest(jobs, options)
  const unfinished = listComparisons(project).find((stored) => stored.plan === plan && !stored.finished)
  if (unfinished)
    return {
      ...unfinished,
      results: unfinished.results.filter(({ verdict, turns }) => verdict !== "error" || turns > 0),
    }
  const id = `cmp_${randomBytes(6).toString("hex")}`
  const asked = {
    verify: redactValue(options.verify ?? null, new Redactor(redactionFor(project))),
    trials: options.trials ?? 1,
    plan,
  }
  return {
    id,
    startedAt: new Date().toISOString(),
    finished: false,
    ...asked,
    results: [],
    scores: [],
    differences: [],
  }
}

function withResults(ledger: StoredComparison, slots: readonly (Trial | undefined)[]): StoredComparison {
  const results = slots.filter((result) => result !== undefined)
  const scores = scoresOf(results)
  return { ...ledger, finished: results.length === slots.length, results, scores, differences: differencesOf(scores) }
}

/** Every fork of a run has the same question, and forks side by side must not ask at the same time. */
function askingOnce(confirm: (warning: string) => Promise<boolean>): typeof confirm {
  const answers = new Map<string, Promise<boolean>>()
  return (warning) => {
    const answer = answers.get(warning) ?? Promise.all(answers.values()).then(() => confirm(warning))
    answers.set(warning, answer)
    return answer
  }
}

export const compare = Effect.fnUntraced(function* (
  project: Project,
  names: readonly string[],
  options: CompareOptions,
) {
  const jobs = yield* attempt(() => planJobs(project, names, options))
  const prices = yield* attempt(() => loadPrices(project))
  yield* attempt(() => ensureStore(project.root))
  const ledger = yield* attempt(() => openLedger(project, jobs, options))
  yield* Effect.acquireRelease(
    attempt(() => lockComparison(project, ledger.id)),
    (release) => Effect.ignore(attempt(release)),
  )
  const earlier = scanRuns(project).runs.filter(({ manifest }) => manifest.fork?.comparison?.id === ledger.id)
  const slots = jobs.map((job) => ledger.results.find((result) => isResultOf(job, result)))
  const save = attempt(() => saveComparison(project, withResults(ledger, slots)))
  const confirm = options.confirm && askingOnce(options.confirm)
  const running = new Map<Job, CompareProgress["running"][number]>()
  const announce = (ended?: Trial): void => {
    const [done, total] = [slots.filter(Boolean).length, jobs.length]
    options.onStatus?.({ done, total, running: [...running.values()], ended })
    if (!options.onStatus) options.onProgress?.({ message: done < total ? `${done} of ${total} forks done` : "" })
  }

  const work = Effect.fnUntraced(function* (job: Job) {
    const onStep = (step: ForkStep): void => {
      running.set(job, { model: job.label.model, ...step })
      announce()
    }
    onStep({ step: "prefix" })
    const forkOptions = { ...options, trust: true, confirm, onProgress: undefined, onStep }
    const result = yield* runTrial({ project, prices, earlier, comparisonId: ledger.id }, job, forkOptions)
    // A Ctrl-C reaches the agents too, and their deaths are no verdicts.
    if (options.signal?.aborted) return
    slots[job.index] = result
    yield* save
    running.delete(job)
    announce(result)
  })
  yield* save
  const waiting = jobs.filter(({ index }) => !slots[index])
  yield* Effect.forEach(waiting, work, { concurrency: options.jobs ?? 1, discard: true })

  const { plan: _, ...comparison } = withResults(ledger, slots)
  const result: CompareResult = { ...comparison, resumed: jobs.length - waiting.length }
  return result
}, Effect.scoped)
