import * as Effect from "effect/Effect"
import { misuse } from "../../spec/errors.ts"
import { readRun } from "../../spec/reader.ts"
import { attempt } from "../attempt.ts"
import { type ReplayDetail, type ReplayReport, replayFailures, replayReport } from "../projections/replay-report.ts"
import { runSession } from "../session/session.ts"
import type { Project } from "../store/project.ts"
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
  readonly egress: "blocked" | "live-on-unmatched"
  /** The agent's. */
  readonly exitCode: number
  readonly ok: boolean
  /** Why it is not ok. */
  readonly failures: readonly string[]
}

export const replay = Effect.fnUntraced(function* (project: Project, name: string | undefined, options: ReplayOptions) {
  if (!options.loose && Object.values(options.upstreams ?? {}).some(Boolean)) {
    return yield* misuse("A replay calls no upstream, so naming one needs --loose.")
  }
  const recorded = yield* attempt(() => openRecording(project, name))
  const plan = yield* prepareRepeat(project, recorded, options, options.loose ? "live" : "refuse")
  const { exit, manifest } = yield* runSession(plan)

  return yield* attempt((): ReplayResult => {
    const { site, shellMode } = plan.workspace
    const live = { ...readRun(plan.runDir), manifest }
    const report = replayReport(recorded, live, plan.adapter.rules ?? {})
    const failures = replayFailures(report, recorded, live, options.strict ?? false)
    return {
      runId: recorded.manifest.id,
      traceRunId: options.trace === false ? null : plan.runId,
      mode: options.loose ? "loose" : "exact",
      isolation: site.isolation,
      shellMode,
      blocked: site.enclosure.blocked(),
      egress: options.loose ? "live-on-unmatched" : "blocked",
      ok: failures.length === 0,
      failures,
      exitCode: exit.exitCode,
      ...report,
      details: [...site.notes.map((message): ReplayDetail => ({ kind: "note", message })), ...report.details],
    }
  })
}, Effect.scoped)
