import * as Effect from "effect/Effect"
import { misuse } from "../../spec/errors.ts"
import type { ForkInfo } from "../../spec/fork.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import { attempt } from "../attempt.ts"
import { type EditOptions, forkPointOf } from "../fork/cursor.ts"
import { asTypedSession } from "../fork/interactive.ts"
import { checkLimits, type ForkLimits, type Spending } from "../fork/limits.ts"
import { type PrefixReport, prefixReport } from "../fork/prefix.ts"
import { steer } from "../fork/steer.ts"
import { forkTape } from "../fork/tape.ts"
import { loadPrices } from "../models/prices.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { servePluginModel } from "../plugins/provider-server.ts"
import { type ForkReport, forkReport } from "../projections/fork-report.ts"
import type { ReplayDetail } from "../projections/replay-report.ts"
import { runSession } from "../session/session.ts"
import type { Project } from "../store/project.ts"
import { requireTrust } from "../store/trust.ts"
import { readUserConfig } from "../store/user-config.ts"
import { blockedDuring } from "../workspace/blocked.ts"
import type { Blocked } from "../workspace/enclosure.ts"
import type { Isolation } from "../workspace/options.ts"
import { openRecording, prepareRepeat, type RepeatOptions } from "./repeat.ts"

export type ForkStep =
  { readonly step: "prefix" | "verify" } | ({ readonly step: "live" } & Pick<Spending, "turns" | "cost">)

export interface ForkOptions
  extends Omit<RepeatOptions, "trace" | "speed" | "to" | "serialize">,
    EditOptions,
    ForkLimits {
  /** The `seq` at which to go live: that checkpoint, or the nearest before it. The default is the first. */
  readonly from?: number
  /** The default is the recorded one. */
  readonly model?: string
  /** A shell command to run in the fork's workspace at the end. Exit 0 is a pass. */
  readonly verify?: string
  /** Count it as an error if the replayed prefix diverged from the recording. */
  readonly strict?: boolean
  /** Hand the agent's terminal to the person at this process's own, at the cursor. */
  readonly interactive?: boolean
  readonly onStep?: (step: ForkStep) => void
}

export interface ForkResult extends ForkReport, PrefixReport {
  readonly mode: "fork"
  /** The fork's own run. */
  readonly runId: string
  readonly parentRunId: string
  /** The checkpoint at which it went live, and what was asked for. */
  readonly from: number
  readonly requestedFrom: number | null
  readonly model: string
  readonly isolation: Isolation
  readonly blocked: Blocked
  /** The agent's. */
  readonly exitCode: number
  readonly ok: boolean
}

export function checkForkOptions(options: ForkOptions): void {
  checkLimits(options)
  if (options.model?.trim() === "") throw misuse("--model needs a model's id. `orca models` lists some.")
  if (options.verify?.trim() === "") throw misuse('--verify needs a command, as in --verify "npm test".')
  const isAtTerminal =
    process.stdin.isTTY && options.output !== undefined && options.output !== "none" && process[options.output].isTTY
  if (options.interactive && !isAtTerminal) throw misuse("--interactive needs a terminal for its input and output.")
}

const preparePrefix = Effect.fnUntraced(function* (project: Project, recorded: Run, options: ForkOptions) {
  if (!options.interactive) return yield* prepareRepeat(project, recorded, options, "live")
  // Asked of the run as it is stored, which is what its signature covers.
  yield* attempt(() => requireTrust(project, recorded, options))
  const typed = yield* attempt(async () =>
    asTypedSession(recorded, await pluginsOf(project).adapter(recorded.manifest.agent.adapter)),
  )
  const plan = yield* prepareRepeat(project, typed, { ...options, trust: true }, "live")
  return { ...plan, io: { ...plan.io, stdin: "inherit" as const } }
})

/** Forks a run that is open already. */
export const forkRun = Effect.fnUntraced(function* (
  project: Project,
  recorded: Run,
  options: ForkOptions,
  comparison?: ForkInfo["comparison"],
) {
  yield* attempt(() => checkForkOptions(options))
  const point = yield* attempt(() => forkPointOf(recorded, options))
  const { gateway } = yield* attempt(() => readUserConfig(project))
  const [prices, replay] = yield* Effect.all(
    [attempt(() => loadPrices(project)), preparePrefix(project, recorded, options)],
    { concurrency: 2 },
  )
  const model = options.model?.trim() ?? point.recordedModel
  const served = yield* servePluginModel(project, model)
  const hasLogin = replay.adapter.login?.(project).isPresent ?? true
  const rules = replay.adapter.rules ?? {}
  const stop = new AbortController()
  const course = {
    ...{ plan: replay, recorded, point, hasLogin, gateway, prices },
    info: { model, comparison, price: served?.price },
    target: served?.target,
    limits: options,
    verify: options.verify,
    signal: options.signal,
    isAttended: options.interactive === true,
    endAgent: () => stop.abort(),
    onLive: ({ turns, cost }: Spending) => options.onStep?.({ step: "live", turns, cost }),
    onVerify: () => options.onStep?.({ step: "verify" }),
  }
  options.onStep?.({ step: "prefix" })
  const { exit, manifest } = yield* runSession({
    ...replay,
    mode: "fork",
    playing: { ...replay.playing, tape: forkTape(replay.playing.tape, recorded, point, rules) },
    stop: stop.signal,
    fork: { hasLogin, steer: (parts) => steer(course, parts) },
  })

  return yield* attempt((): ForkResult => {
    const { site } = replay.workspace
    const run = { ...readRun(replay.runDir), manifest }
    const { replayed, divergences, details } = prefixReport(recorded, run, point, rules)
    const report = forkReport(run, prices)
    const isTooLoose = options.strict && divergences + report.filesReset.length > 0 && report.verdict !== "error"
    const overruled = isTooLoose && ({ verdict: "error", reason: "The prefix diverged, and --strict is on." } as const)
    return {
      mode: "fork",
      runId: manifest.id,
      parentRunId: recorded.manifest.id,
      from: point.checkpoint.seq,
      requestedFrom: options.from ?? null,
      model,
      ...report,
      ...overruled,
      ok: report.verdict === "pass" && !overruled,
      isolation: site.isolation,
      blocked: blockedDuring(run.events, site.enclosure),
      replayed,
      divergences,
      details: [...replay.notes.map((message): ReplayDetail => ({ kind: "note", message })), ...details],
      exitCode: exit.exitCode,
    }
  })
}, Effect.scoped)

export const fork = (project: Project, name: string | undefined, options: ForkOptions) =>
  Effect.flatMap(
    attempt(() => openRecording(project, name)),
    (recorded) => forkRun(project, recorded, options),
  )
