import * as Effect from "effect/Effect"
import { misuse } from "../../spec/errors.ts"
import type { EventOf } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { attempt } from "../attempt.ts"
import { checkLimits } from "../fork/limits.ts"
import { distinctSnapshots, findTurningPoint, mostChecks } from "../projections/bisection.ts"
import { blamesOf } from "../projections/blame.ts"
import { type Explanation, explain } from "../projections/explanation.ts"
import { privateFolder } from "../session/private-folder.ts"
import type { Project } from "../store/project.ts"
import { openRun } from "../store/runs.ts"
import { requireTrust, type TrustOptions } from "../store/trust.ts"
import { openWorkspace } from "../workspace/open.ts"
import type { Isolation } from "../workspace/options.ts"
import type { CallOptions } from "./options.ts"
import { pathsBetween, type SeqRange, snapshotsAround } from "./patch.ts"

export interface BisectOptions extends SeqRange, TrustOptions, CallOptions {
  /** A shell command that exits 0 when all is well. */
  readonly verify: string
  /** Look for the step that made it pass, and not for the one that made it fail. */
  readonly fixed?: boolean
  /** For each run of the command, which then counts as failed. The default is ten minutes. */
  readonly timeoutMs?: number
  /** The default is a sandbox where one can be made, and otherwise a copy. */
  readonly isolation?: "sandbox" | "copy"
  readonly allowNetwork?: boolean
}

export interface BisectCheck {
  /** Of the snapshot. */
  readonly seq: number
  readonly passed: boolean
  readonly exitCode: number
  readonly timedOut: boolean
  readonly durationMs: number
  /** The end of what it printed. */
  readonly output: string
}

export interface BisectResult {
  readonly runId: string
  readonly verify: string
  readonly isolation: Isolation
  /** `reversed` means that the ends differ the other way round from what was asked. */
  readonly outcome: "broke" | "fixed" | "passes-at-both-ends" | "fails-at-both-ends" | "reversed"
  /** Of the step, or of its snapshot when no step of the agent accounts for it. Null when none was found. */
  readonly seq: number | null
  /** What changed between the two snapshots on either side of the step. */
  readonly files: readonly string[]
  readonly snapshots: { readonly before: number; readonly after: number } | null
  readonly step: Explanation | null
  /** How many states the files went through, and the runs of the command, in the order made. */
  readonly states: number
  readonly checks: readonly BisectCheck[]
}

type Snapshot = EventOf<"fs.snapshot">

const TIMEOUT_MS = 10 * 60_000
const OUTPUT_KEPT = 4000

/** Each check gets a new workspace, so that no cache or build of one can decide another. */
const check = Effect.fnUntraced(function* (project: Project, run: Run, { seq }: Snapshot, options: BisectOptions) {
  const { verify, isolation, allowNetwork, signal, timeoutMs = TIMEOUT_MS } = options
  const workspace = yield* openWorkspace(project, run, yield* privateFolder, {
    isolation,
    allowNetwork,
    signal,
    at: seq,
  })
  const { output, ...result } = yield* attempt(() => workspace.run(verify, { env: project.env, timeoutMs, signal }))
  const passed = result.exitCode === 0 && !result.timedOut
  const made: BisectCheck = { seq, passed, ...result, output: output.slice(-OUTPUT_KEPT).toWellFormed() }
  return { made, isolation: workspace.site.isolation }
}, Effect.scoped)

/** With several changes in one snapshot, each step that made one is as likely as the next. */
function stepBehind(run: Run, snapshot: Snapshot): Explanation {
  const blames = blamesOf(run).filter(({ after }) => after === snapshot)
  const likeliest = blames.flatMap(({ suspects }) => suspects.filter(({ reach }) => reach === suspects[0]?.reach))
  const [first, ...rest] = new Map(likeliest.map((suspect) => [suspect.event, suspect])).values()
  const step = explain(run, {
    suspects: first ? [first, ...rest.map((other) => ({ ...other, reach: first.reach }))] : [],
  })
  return first && blames.some(({ suspects }) => suspects.length === 0) ? { ...step, certain: false } : step
}

export const bisect = Effect.fnUntraced(function* (project: Project, name: string | undefined, options: BisectOptions) {
  const { verify, fixed = false } = options
  if (verify.trim() === "") return yield* misuse('Give the command to check, as in --verify "npm test".')
  yield* attempt(() => checkLimits({ timeoutMs: options.timeoutMs }))
  const run = yield* attempt(() => openRun(project, name))
  const [from, to] = yield* attempt(() => snapshotsAround(run, options))
  if (from.clock > to.clock) return yield* misuse("--from must come before --to.")
  yield* attempt(() => requireTrust(project, run, options))
  const states = distinctSnapshots(run.events.filter(({ clock }) => clock >= from.clock && clock <= to.clock))

  const checks: BisectCheck[] = []
  const byTree = new Map<string, boolean>()
  let isolation: Isolation = "sandbox"
  const passesAt = Effect.fnUntraced(function* (index: number) {
    const snapshot = states[index] as Snapshot
    const known = byTree.get(snapshot.data.tree)
    if (known !== undefined) return known
    const message = `Checking the files at ${snapshot.seq} (${checks.length + 1} of at most ${mostChecks(states.length)})`
    options.onProgress?.({ message })
    const checked = yield* check(project, run, snapshot, options)
    checks.push(checked.made)
    byTree.set(snapshot.data.tree, checked.made.passed)
    isolation = checked.isolation
    return checked.made.passed
  })
  const result = (outcome: BisectResult["outcome"]): BisectResult => ({
    ...{ runId: run.manifest.id, verify, isolation, outcome },
    ...{ seq: null, files: [], snapshots: null, step: null, states: states.length, checks },
  })

  const [atStart, atEnd] = [yield* passesAt(0), yield* passesAt(states.length - 1)]
  if (atStart === atEnd) return result(atEnd ? "passes-at-both-ends" : "fails-at-both-ends")
  if (atEnd !== fixed) return result("reversed")
  const search = findTurningPoint(states.length)
  let next = search.next()
  while (!next.done) next = search.next((yield* passesAt(next.value)) === atEnd)
  const [before, after] = states.slice(next.value - 1) as [Snapshot, Snapshot]
  return yield* attempt((): BisectResult => {
    const step = stepBehind(run, after)
    const found = { seq: step.seq ?? after.seq, files: pathsBetween(run, before, after), step }
    return { ...result(fixed ? "fixed" : "broke"), ...found, snapshots: { before: before.seq, after: after.seq } }
  })
})
