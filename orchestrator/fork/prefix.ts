// How faithfully a fork repeated its recording up to the cursor.
import { isEvent, type TraceEvent } from "../../spec/events.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import type { Run } from "../../spec/reader.ts"
import { exchangesOf } from "../projections/exchanges.ts"
import { Grader } from "../projections/grade.ts"
import { type ReplayDetail, replayReport } from "../projections/replay-report.ts"
import type { ForkPoint } from "./cursor.ts"

export interface PrefixReport {
  /** Turns that the tape served. */
  readonly replayed: number
  /** Requests that differed from the recorded ones, the first live one included. */
  readonly divergences: number
  readonly details: readonly ReplayDetail[]
}

/** An answer that was still on its way at the cursor belongs to the prefix. */
function upToCursor(run: Run, { exchange: { request } }: ForkPoint): Run {
  const isResponse = (event: TraceEvent): boolean => isEvent(event, "model.response", "http.response")
  return { ...run, events: run.events.filter((event) => event.clock < request.clock || isResponse(event)) }
}

export function prefixReport(recorded: Run, fork: Run, point: ForkPoint, rules: MatchRules): PrefixReport {
  const { total, unused, divergences, details } = replayReport(upToCursor(recorded, point), fork, rules)
  const { id, seq } = point.exchange.request
  // The first live request brings the results of the last recorded turn.
  const first = exchangesOf(fork.events).find(
    ({ request: { data } }) => data.served?.from === "live" && data.served.recorded === id,
  )
  const differences = first ? new Grader(recorded, fork, rules).grade(point.exchange, first).differences : []
  const atCursor = differences
    .filter(({ diff }) => !details.some((earlier) => earlier.diff === diff))
    .map(
      ({ what, diff }): ReplayDetail => ({
        kind: "divergence",
        seq,
        message: `At the cursor, ${what} differed.`,
        diff,
      }),
    )
  return {
    replayed: total - unused,
    divergences: divergences + Math.min(differences.length, 1),
    details: [...details, ...atCursor],
  }
}
