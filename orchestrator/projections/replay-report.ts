// How a replay compares with its recording.
import { groupBy } from "../../spec/collections.ts"
import { eventsOf } from "../../spec/events.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import type { Run } from "../../spec/reader.ts"
import { causeOf, type Exchange, exchangesOf, hasFailed } from "./exchanges.ts"
import { FileCheck, type FileDifference } from "./file-check.ts"
import { Grader } from "./grade.ts"
import { mcpMisses } from "./mcp.ts"
import { isRetrieval, type RetrievalReport, retrievalReport } from "./retrieval.ts"
import { settledSnapshots, snapshotAt } from "./snapshots.ts"
import { playableExchanges } from "./tape.ts"
import { hasParallelWorkers } from "./workers.ts"

const MOST_FILE_DETAILS = 50

export interface ReplayDetail {
  readonly kind: "divergence" | "unmatched" | "live" | "unused" | "files" | "note"
  /** Of the recorded request that it concerns. */
  readonly seq?: number
  readonly message: string
  readonly diff?: string
  /** How many later requests differ in the same way. */
  repeats?: number
}

export interface ReplayReport {
  /** The recorded requests, less housekeeping and retrieval. It is the sum of the next three and `unused`. */
  readonly total: number
  readonly matchedExact: number
  readonly matchedEquivalent: number
  readonly divergences: number
  readonly unused: number
  /** Requests that the tape could not answer, whether refused or sent to the live model. */
  readonly unmatched: number
  readonly liveCalls: number
  /** Calls that the agent makes for itself, as for a title. They may come in any order, or not at all. */
  readonly sideCalls: { readonly recorded: number; readonly made: number }
  /** Embeddings and rerank calls, which the counts above leave out. */
  readonly retrieval: RetrievalReport
  /** Null when either run has no final snapshot. */
  readonly filesMatch: boolean | null
  readonly details: readonly ReplayDetail[]
}

const FILE_VERBS = { missing: "is missing", extra: "is not in the recording", different: "differs" }

const fileDetail = (kind: ReplayDetail["kind"], when: string, file: FileDifference, seq?: number): ReplayDetail => ({
  kind,
  seq,
  message: `${when}, ${file.path} ${FILE_VERBS[file.status]}.`,
  diff: file.diff(),
})

function gradeServed(recorded: Run, live: Run, rules: MatchRules, pairs: readonly (readonly [Exchange, Exchange])[]) {
  const grader = new Grader(recorded, live, rules)
  const files = new FileCheck(recorded, live)
  const snapshots = hasParallelWorkers(recorded)
    ? []
    : [settledSnapshots(recorded.events), settledSnapshots(live.events)]
  const unbound = groupBy(
    eventsOf(live.events, "replay.note").filter(({ data }) => data.kind === "unbound"),
    causeOf,
  )
  const counts = { exact: 0, equivalent: 0, divergence: 0 }
  const details = new Map<string, ReplayDetail>()
  const note = (key: string, make: () => ReplayDetail): void => {
    const earlier = details.get(key)
    if (earlier) earlier.repeats = (earlier.repeats ?? 0) + 1
    else details.set(key, make())
  }
  for (const [before, after] of pairs) {
    const { seq, id } = before.request
    const { grade, differences } = grader.grade(before, after)
    const [recordedTree, liveTree] = [snapshots[0]?.get(id)?.data.tree, snapshots[1]?.get(after.request.id)?.data.tree]
    const changedFiles = recordedTree && liveTree ? files.differences(recordedTree, liveTree) : []
    const notes = unbound.get(after.request.id) ?? []
    for (const { what, diff } of differences)
      note(what + diff, () => ({ kind: "divergence", seq, message: `At request ${seq}, ${what} differed.`, diff }))
    for (const file of changedFiles.slice(0, MOST_FILE_DETAILS))
      note(file.key, () => fileDetail("divergence", `At request ${seq}`, file, seq))
    for (const { data } of notes) note(data.message, () => ({ kind: "divergence", seq, message: data.message }))
    counts[changedFiles.length + notes.length > 0 ? "divergence" : grade]++
  }
  const [recordedEnd, liveEnd] = [snapshotAt(recorded.events, "end"), snapshotAt(live.events, "end")]
  const finalFiles = recordedEnd && liveEnd && files.differences(recordedEnd.data.tree, liveEnd.data.tree)
  return { counts, details: [...details.values()], finalFiles }
}

const sideCallsIn = ({ events }: Run): number =>
  eventsOf(events, "model.request").filter(({ data }) => data.housekeeping).length

export function replayReport(recorded: Run, live: Run, rules: MatchRules): ReplayReport {
  const isExpected = ({ request }: Exchange): boolean => !request.data.housekeeping
  const expected = new Map(
    playableExchanges(recorded.events)
      .filter(isExpected)
      .map((exchange) => [exchange.request.id, exchange]),
  )
  const made = exchangesOf(live.events)
  const twinOf = ({ request }: Exchange): Exchange | undefined => expected.get(request.data.served?.recorded ?? "")
  const pairs = made.flatMap((exchange) => {
    const twin = exchange.request.data.served?.from === "tape" ? twinOf(exchange) : undefined
    return twin ? [[twin, exchange] as const] : []
  })
  const missed = made.filter((exchange) => isExpected(exchange) && exchange.request.data.served?.miss !== undefined)
  const served = new Set(pairs.map(([twin]) => twin))
  const unused = [...expected.values()].filter((exchange) => !served.has(exchange)).map(({ request }) => request.seq)
  const { counts, details, finalFiles } = gradeServed(recorded, live, rules, pairs)

  const missDetails = missed.map((exchange): ReplayDetail => {
    const { from, miss } = exchange.request.data.served ?? {}
    const kind = from === "live" ? "live" : "unmatched"
    return {
      kind,
      seq: twinOf(exchange)?.request.seq,
      message: `A request ${from === "live" ? "went to the live model" : "was refused"}: ${miss}`,
    }
  })
  const unusedDetail: ReplayDetail = {
    kind: "unused",
    seq: unused[0],
    message: `The agent never made ${unused.length} of the recorded requests, from request ${unused[0]} on.`,
  }
  const notes = [
    ...eventsOf(live.events, "replay.note").filter(
      ({ data }) => data.kind === "order-timeout" || data.kind === "not-run",
    ),
    ...eventsOf(live.events, "gap"),
  ]
  return {
    total: expected.size,
    matchedExact: counts.exact,
    matchedEquivalent: counts.equivalent,
    divergences: counts.divergence,
    unmatched: missed.filter((exchange) => !isRetrieval(exchange)).length,
    unused: unused.length,
    liveCalls: made.filter(({ request }) => request.data.served?.from === "live").length,
    sideCalls: { recorded: sideCallsIn(recorded), made: sideCallsIn(live) },
    retrieval: retrievalReport(recorded.events, made),
    filesMatch: finalFiles ? finalFiles.length === 0 : null,
    details: [
      ...details,
      ...missDetails,
      ...mcpMisses(live.events),
      ...(unused.length > 0 ? [unusedDetail] : []),
      ...(finalFiles ?? []).slice(0, MOST_FILE_DETAILS).map((file) => fileDetail("files", "At the end", file)),
      ...[...new Set(notes.map(({ data }) => data.message))].map(
        (message): ReplayDetail => ({ kind: "note", message }),
      ),
    ],
  }
}

/** Why a replay counts as failed. Empty when it passed. */
export function replayFailures(report: ReplayReport, recorded: Run, live: Run, strict: boolean): string[] {
  const calls = playableExchanges(recorded.events).filter(({ request }) => !request.data.housekeeping)
  const { exitCode, problem } = live.manifest
  const reasons: [boolean, string][] = [
    [report.total + report.retrieval.total === 0, "the recording holds no model call"],
    [report.total > 0 && calls.every(hasFailed), "every recorded model call was an error"],
    [report.unmatched > 0, "a request was not in the recording"],
    [mcpMisses(live.events).some(({ kind }) => kind === "unmatched"), "an MCP call was not in the recording"],
    [report.retrieval.unmatched > 0, "a retrieval call was not in the recording"],
    [report.unused + report.retrieval.unused > 0, "the agent stopped short of the recording"],
    [report.filesMatch === false, "the final files differ"],
    [recorded.manifest.exitCode === 0 && exitCode !== 0, `the agent exited with ${exitCode}, not 0`],
    [problem !== undefined, `it could not be checked in full (${problem})`],
    [strict && report.divergences > 0, "it diverged, and --strict is on"],
  ]
  return reasons.filter(([applies]) => applies).map(([, reason]) => reason)
}
