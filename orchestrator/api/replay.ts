import * as Effect from "effect/Effect"
import { stopRequests } from "../../services/lib/stop-request.ts"
import { misuse } from "../../spec/errors.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import { attempt } from "../attempt.ts"
import type { ReplayDetail, ReplayReport } from "../projections/replay-report.ts"
import { replayVerdict } from "../projections/replay-verdict.ts"
import { stopPoint } from "../projections/stop-point.ts"
import { runSession } from "../session/session.ts"
import type { Project } from "../store/project.ts"
import { blockedDuring } from "../workspace/blocked.ts"
import type { Blocked } from "../workspace/enclosure.ts"
import type { Isolation, ShellMode } from "../workspace/options.ts"
import { openRecording, prepareRepeat, type RepeatOptions } from "./repeat.ts"

export interface ReplayOptions extends RepeatOptions {
  /** Send requests that the recording cannot answer to the live model. */
  readonly loose?: boolean
  /** Fail on a divergence too. */
  readonly strict?: boolean
}

export interface ReplayResult extends ReplayReport {
  /** The recording. */
  readonly runId: string
  /** The replay's own run. */
  readonly traceRunId: string | null
  readonly mode: "exact" | "loose"
  readonly isolation: Isolation
  readonly shellMode: ShellMode
  readonly blocked: Blocked
  /** The `to` that ended it early. */
  readonly stoppedAt?: number
  readonly egress: "blocked" | "live-on-unmatched"
  /** The agent's. */
  readonly exitCode: number
  readonly ok: boolean
  /** Why it is not ok. */
  readonly failures: readonly string[]
}

export const replay = Effect.fnUntraced(function* (
  project: Project,
  run: Run | string | undefined,
  options: ReplayOptions,
) {
  if (!options.loose && Object.values(options.upstreams ?? {}).some(Boolean)) {
    return yield* misuse("A replay calls no upstream, so naming one needs --loose.")
  }
  if (options.speed !== undefined && !(options.speed > 0 && Number.isFinite(options.speed)))
    return yield* misuse("--speed takes a number above 0. 1 keeps the recorded pace, and 2 is twice as fast.")
  const whole = yield* attempt(() => (typeof run === "object" ? run : openRecording(project, run)))
  const point = yield* attempt(() => (options.to === undefined ? undefined : stopPoint(whole, options.to)))
  const plan = yield* prepareRepeat(project, whole, options, options.loose ? "live" : "refuse")
  const stop = point && stopRequests(plan.launchDir, yield* Effect.abortSignal)
  const playing = { ...plan.playing, tape: { ...plan.playing.tape, stopAt: point?.unanswered } }
  const { exit, manifest } = yield* runSession({ ...plan, playing, stop, to: point && options.to })

  return yield* attempt((): ReplayResult => {
    const { site, shellMode } = plan.workspace
    const live = { ...readRun(plan.runDir), manifest }
    const { report, failures, notes } = replayVerdict(whole, live, plan.adapter.rules ?? {}, options.strict)
    return {
      runId: whole.manifest.id,
      traceRunId: options.trace === false ? null : plan.runId,
      mode: options.loose ? "loose" : "exact",
      isolation: site.isolation,
      shellMode,
      blocked: blockedDuring(live.events, site.enclosure),
      stoppedAt: stop?.aborted ? options.to : undefined,
      egress: options.loose ? "live-on-unmatched" : "blocked",
      ok: failures.length === 0,
      failures,
      exitCode: exit.exitCode,
      ...report,
      details: [
        ...[...plan.notes, ...notes].map((message): ReplayDetail => ({ kind: "note", message })),
        ...report.details,
      ],
    }
  })
}, Effect.scoped)
