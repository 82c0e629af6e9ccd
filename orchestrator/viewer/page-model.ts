// Decides what a page shows: a run alone, a replay with its divergences, or several runs side by side.
import { existsSync } from "node:fs"
import { eventsOf } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import type { Run } from "../../spec/reader.ts"
import { promptTokens } from "../../spec/usage.ts"
import type { Trial } from "../compare/comparison.ts"
import type { Pieces } from "../export/formats.ts"
import { parentOf, runsWithParents, type Subject } from "../export/subject.ts"
import { lineUp } from "../projections/line-up.ts"
import { linksOf } from "../projections/links.ts"
import { replayVerdict } from "../projections/replay-verdict.ts"
import { count } from "../projections/units.ts"
import { pageWithData } from "./html.ts"
import type { Column, Notice, PageModel, RunView, SideBySide, Tone } from "./model.ts"
import { runViewOf } from "./run-view.ts"

const VERDICT_TONES: Readonly<Record<Trial["verdict"], Tone>> = { pass: "good", fail: "bad", error: "warn" }

const rulesOf = ({ rules }: Subject, { manifest }: Run): MatchRules => rules.get(manifest.agent.adapter) ?? {}

/** The request of `run` that stood for each request of its parent, by `seq`. */
function twinsIn(run: Run, parent: Run): Map<number | undefined, number> {
  const { byId } = linksOf(parent.events)
  const requests = eventsOf(run.events, "model.request", "http.request").filter(({ data }) => data.served?.recorded)
  return new Map(requests.map(({ seq, data }) => [byId.get(data.served?.recorded ?? "")?.seq, seq]))
}

/** A run that came without its snapshots cannot have its files compared. */
const comparable = (run: Run): Run =>
  existsSync(runPaths(run.dir).fs) ? run : { ...run, events: run.events.filter(({ type }) => type !== "fs.snapshot") }

function asReplay(view: RunView, run: Run, parent: Run, rules: MatchRules): RunView {
  const { report, failures, notes } = replayVerdict(comparable(parent), comparable(run), rules)
  const twins = twinsIn(run, parent)
  const divergences = report.details.map(
    ({ kind, seq, message, diff, repeats }): Notice => ({
      tone: kind === "divergence" || kind === "note" || kind === "live" ? "warn" : "bad",
      message: repeats ? `${message} So did ${count(repeats, "later request")}.` : message,
      seq: seq === undefined ? undefined : twins.get(seq),
      diff,
    }),
  )
  const [failure] = failures
  const outcome: RunView["outcome"] = failure
    ? { label: `replay failed: ${failure}`, tone: "bad" }
    : report.divergences > 0
      ? { label: `replayed with ${count(report.divergences, "divergence")}`, tone: "warn" }
      : { label: "replayed faithfully", tone: "good" }
  const focus = divergences.find(({ seq }) => seq !== undefined)?.seq ?? view.focus
  const caveats = notes.map((message): Notice => ({ tone: "warn", message }))
  return { ...view, outcome, focus, notices: [...caveats, ...divergences, ...view.notices] }
}

/** A comparison counts the live part of a fork alone, and so does its page. */
function asTrial(view: RunView, { verdict, reason, turns, tokens, cost, wallMs }: Trial): RunView {
  const tone = VERDICT_TONES[verdict]
  return {
    ...view,
    outcome: { label: verdict, tone },
    turns,
    tokens: { input: promptTokens(tokens), cached: tokens.cacheRead, output: tokens.output },
    cost,
    durationMs: wallMs,
    notices: [...(reason ? [{ tone, message: reason }] : []), ...view.notices],
  }
}

function viewOf(subject: Subject, run: Run): RunView {
  const view = runViewOf(run, subject.prices)
  const parent = parentOf(subject, run)
  const trial = subject.comparison?.results.find(({ runId }) => runId === view.id)
  if (trial) return asTrial(view, trial)
  return parent && run.manifest.mode === "replay" ? asReplay(view, run, parent, rulesOf(subject, run)) : view
}

/** Where two runs part, in each: a fork's cursor, or else the turn of their first real difference. */
function partingOf(
  base: Run,
  other: Run,
  rules: MatchRules,
): [inBase: number | undefined, inOther: number | undefined] {
  const { mode, parent } = other.manifest
  if (mode === "fork" && parent?.runId === base.manifest.id) {
    const live = linksOf(other.events).turns.find(({ request }) => request.data.served?.from === "live")
    const edited = eventsOf(other.events, "fork.live").find(({ data }) => data.edits.length > 0)
    if (live) return [parent.seq, (edited ?? live.request).seq]
  }
  const pairs = lineUp(base, other, rules)
  const first = pairs.findIndex(({ status }) => status !== "same")
  const rest = first < 0 ? [] : pairs.slice(first)
  return [rest.find(({ a }) => a)?.a?.seq, rest.find(({ b }) => b)?.b?.seq]
}

function sideBySideOf(subject: Subject): SideBySide | undefined {
  const families = subject.parents.map((parent) => [
    parent,
    ...subject.runs.filter((run) => parentOf(subject, run) === parent),
  ])
  const groups = families.flat().length === runsWithParents(subject).length ? families : [[...subject.runs]]
  const columns = groups.flatMap(([base, ...others]): Column[] => {
    if (!base || others.length === 0) return []
    const partings = others.map((other) => partingOf(base, other, rulesOf(subject, base)))
    const inBase = partings.flatMap(([seq]) => seq ?? []).sort((a, b) => a - b)[0]
    return [
      { runId: base.manifest.id, partsAt: inBase },
      ...others.map(({ manifest }, index) => ({ runId: manifest.id, partsAt: partings[index]?.[1] })),
    ]
  })
  const [first] = columns
  if (!first) return undefined
  const judge = subject.comparison?.verify ?? "the agent's exit code"
  const check = subject.comparison ? ` The forks' figures count from there. Judged by: ${judge}` : ""
  const parting =
    first.partsAt === undefined ? `after the end of ${first.runId}` : `at event ${first.partsAt} of ${first.runId}`
  const doPart = columns.some(({ partsAt }) => partsAt !== undefined)
  return { columns, summary: doPart ? `They part ${parting}.${check}` : "These runs take the same steps." }
}

function pageModelOf(subject: Subject): PageModel {
  const sideBySide = sideBySideOf(subject)
  const isLoneReplay = subject.runs.length === 1 && subject.run.manifest.mode === "replay"
  return {
    runs: runsWithParents(subject).map((run) => viewOf(subject, run)),
    sideBySide,
    opensSideBySide: sideBySide !== undefined && !isLoneReplay,
  }
}

export const pageOf = (subject: Subject): Pieces => pageWithData(pageModelOf(subject), runsWithParents(subject))
