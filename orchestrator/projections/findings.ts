// What a person would want to be told about a run before reading it.

import { groupBy, someOf } from "../../spec/collections.ts"
import { eventsOf } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { blamesOf, type Change } from "./blame.ts"
import { compactionsOf } from "./compactions.ts"
import { linksOf } from "./links.ts"
import { REACH } from "./reach.ts"
import { type CommandRun, commandRunsOf, isTestFile, testsLeftFailing } from "./tests.ts"
import { oneLine } from "./wording.ts"

export interface Finding {
  readonly kind:
    | "tests-failing"
    | "file-deleted"
    | "tests-edited"
    | "repeated-failure"
    | "cut-off"
    | "compacted"
    | "gap"
  /** The event to look at. */
  readonly seq: number
  readonly message: string
  readonly paths?: readonly string[]
}

const FAILURES_IN_A_ROW = 3

const quoted = (line: string): string => `\`${oneLine(line, 60)}\``

function failingTests({ events, manifest }: Run): Finding[] {
  const last = testsLeftFailing(events)
  if (!last || manifest.exitCode !== 0) return []
  const message = `The last test command, ${quoted(last.line)}, failed, and the agent exited 0 anyway.`
  return [{ kind: "tests-failing", seq: last.end.seq, message }]
}

interface LastingChange {
  readonly change: Change
  readonly isSure: boolean
}

/** The agent's last change to each file that was there at the start and is not the same at the end. */
function lastingChanges(run: Run): LastingChange[] {
  return [...groupBy(blamesOf(run), ({ change }) => change.data.path).values()].flatMap((blames) => {
    const [original, final] = [blames[0]?.change.data.before, blames.at(-1)?.change.data.after]
    const last = blames.findLast(({ suspects }) => suspects.length > 0)
    if (!original || original === final || !last || (!final && last !== blames.at(-1))) return []
    return [{ change: last.change, isSure: (last.suspects[0]?.reach ?? 0) > REACH.possible }]
  })
}

/** Tests that were there at the start, and that the agent left changed or deleted. A new test is not among them. */
export const editedTests = (run: Run): string[] =>
  lastingChanges(run)
    .map(({ change }) => change.data.path)
    .filter(isTestFile)

function fileFindings(run: Run): Finding[] {
  const changes = lastingChanges(run).filter(({ change }) => !change.data.leftOut)
  const lastChanges = new Map(blamesOf(run).map(({ change: { data } }) => [data.path, data]))
  const added = blamesOf(run).flatMap(({ change: { data } }) => (data.status === "added" ? data : []))
  const arrived = new Set(added.flatMap(({ path, after }) => (lastChanges.get(path)?.after ? [after] : [])))
  const finding = (kind: Finding["kind"], verb: string, found: readonly LastingChange[]): Finding[] => {
    const paths = found.map(({ change }) => change.data.path)
    const who = found.every(({ isSure }) => isSure) ? "The agent" : "The agent probably"
    return found
      .slice(0, 1)
      .map(({ change }) => ({ kind, seq: change.seq, message: `${who} ${verb} ${someOf(paths)}.`, paths }))
  }
  // A file whose content turned up under another name was moved, and is not lost.
  const deleted = changes.filter(({ change: { data } }) => data.status === "deleted" && !arrived.has(data.before))
  const tests = changes.filter(({ change: { data } }) => data.status !== "deleted" && isTestFile(data.path))
  return [...finding("file-deleted", "deleted", deleted), ...finding("tests-edited", "edited the tests:", tests)]
}

function longestFailingStreak(runs: readonly CommandRun[]): readonly CommandRun[] {
  let [start, longest] = [0, { start: 0, end: 0 }]
  for (const [index, { failed }] of runs.entries()) {
    if (!failed) start = index + 1
    else if (index + 1 - start > longest.end - longest.start) longest = { start, end: index + 1 }
  }
  return runs.slice(longest.start, longest.end)
}

const repeatedFailures = ({ events }: Run): Finding[] =>
  [...groupBy(commandRunsOf(events), ({ line }) => line.trim())].flatMap(([line, runs]) => {
    const streak = longestFailingStreak(runs)
    const last = streak.at(-1)
    if (!last || streak.length < FAILURES_IN_A_ROW) return []
    const message = `${quoted(line)} failed ${streak.length} times in a row.`
    return [{ kind: "repeated-failure", seq: last.end.seq, message }]
  })

/** One finding for something that may have happened many times, at the first of them. */
const once = (kind: Finding["kind"], seqs: readonly number[], what: string): Finding[] =>
  seqs.slice(0, 1).map((seq) => ({ kind, seq, message: `${what}${seqs.length > 1 ? ` (${seqs.length} times)` : ""}.` }))

function cutOffResponses({ events }: Run): Finding[] {
  const responses = linksOf(events).turns.flatMap(({ response }) => response ?? [])
  const atLimit = responses.filter(({ data }) => data.stop === "length").map(({ seq }) => seq)
  const broken = responses.filter(({ data }) => data.status < 400 && data.ending !== "complete").map(({ seq }) => seq)
  return [
    ...once("cut-off", atLimit, "A response was cut off at the model's output limit"),
    ...once("cut-off", broken, "A response was cut off when its connection closed"),
  ]
}

function compactions({ events }: Run): Finding[] {
  const seqs = compactionsOf(events).map(({ after }) => after.request.seq)
  return once("compacted", seqs, "The context was compacted, so the model lost earlier messages")
}

const gaps = ({ events }: Run): Finding[] =>
  [...groupBy(eventsOf(events, "gap"), ({ data }) => data.message).values()].flatMap(([gap]) =>
    gap ? [{ kind: "gap", seq: gap.seq, message: `Gap in ${gap.layer}: ${gap.data.message}` }] : [],
  )

/** The gravest kinds first. */
export const findingsOf = (run: Run): Finding[] =>
  [failingTests, fileFindings, repeatedFailures, cutOffResponses, compactions, gaps].flatMap((find) => find(run))
