import type { MatchRules } from "../../spec/matching/rules.ts"
import type { Run } from "../../spec/reader.ts"
import { asFarAsRecorded } from "./interruption.ts"
import { type ReplayReport, replayFailures, replayReport } from "./replay-report.ts"
import { stopPoint } from "./stop-point.ts"

export interface ReplayVerdict {
  readonly report: ReplayReport
  readonly failures: string[]
  readonly notes: readonly string[]
}

/** Judges a replay by as much of its recording as it was meant to repeat. */
export function replayVerdict(whole: Run, replay: Run, rules: MatchRules, strict = false): ReplayVerdict {
  const to = replay.manifest.parent?.to
  const point = to === undefined ? undefined : stopPoint(whole, to)
  const { recorded, live, notes } = point
    ? { recorded: point.upToThere, live: replay, notes: [] }
    : asFarAsRecorded(whole, replay)
  const report = replayReport(recorded, live, rules)
  const stoppedBeforeFirstAnswer = point && report.total + report.unmatched === 0
  return { report, notes, failures: stoppedBeforeFirstAnswer ? [] : replayFailures(report, recorded, live, strict) }
}
