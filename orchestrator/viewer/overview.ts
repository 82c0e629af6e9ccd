// What heads a run's page, transcript and cards.

import { eventsOf } from "../../spec/events.ts"
import { promptOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { promptTokens } from "../../spec/usage.ts"
import { readable } from "../export/readable.ts"
import type { Prices } from "../models/prices.ts"
import { runCost } from "../projections/cost.ts"
import { hasFailed, modelOf } from "../projections/exchanges.ts"
import { type Finding, findingsOf } from "../projections/findings.ts"
import { linksOf } from "../projections/links.ts"
import { summarise } from "../projections/summary.ts"
import { testsLeftFailing } from "../projections/tests.ts"
import { oneLine } from "../projections/wording.ts"
import { stateOf } from "../store/runs.ts"
import type { Notice, RunView, Verdict } from "./model.ts"

export type Overview = Omit<RunView, "role" | "rows" | "usage" | "subAgents" | "focus">

const GRAVE: readonly Finding["kind"][] = ["tests-failing", "repeated-failure"]

/** The event that best shows what went wrong, if anything did. */
export function failureOf(run: Run): number | undefined {
  const lastTurn = linksOf(run.events).turns.at(-1)
  const refused = lastTurn && hasFailed(lastTurn) ? lastTurn.response : undefined
  const finding = findingsOf(run).find(({ kind }) => kind !== "gap" && kind !== "compacted")
  return (testsLeftFailing(run.events)?.end ?? refused ?? finding)?.seq
}

function outcomeOf(run: Run): Verdict {
  const state = stateOf(run)
  const { exitCode } = run.manifest
  if (state === "recording") return { label: "recording", tone: "plain" }
  if (state !== "finished") return { label: state, tone: "warn" }
  const [check] = eventsOf(run.events, "fork.verify")
  if (check)
    return check.data.exitCode === 0
      ? { label: "verify passed", tone: "good" }
      : { label: "verify failed", tone: "bad" }
  if (exitCode) return { label: `exit ${exitCode}`, tone: "bad" }
  return testsLeftFailing(run.events)
    ? { label: "exit 0, tests failing", tone: "bad" }
    : { label: "exit 0", tone: "good" }
}

export function overviewOf(run: Run, prices: Prices): Overview {
  const { id, agent, startedAt, firstPrompt } = run.manifest
  const { turns } = linksOf(run.events)
  const summary = summarise(run)
  const findings = findingsOf(run).map(
    ({ kind, seq, message }): Notice => ({ tone: GRAVE.includes(kind) ? "bad" : "warn", seq, message }),
  )
  const warnings = summary.warnings
    .filter((warning) => !findings.some(({ message }) => message.endsWith(warning)))
    .map((message): Notice => ({ tone: "warn", message }))
  return {
    id,
    title: readable(oneLine(firstPrompt || promptOf(turns[0]?.request.data.added ?? []) || id)),
    agent: [agent.adapter, agent.version].filter(Boolean).join(" "),
    startedAt,
    outcome: outcomeOf(run),
    durationMs: (run.events.at(-1)?.clock ?? 0) / 1000,
    models: [...new Set(turns.map(modelOf))],
    turns: summary.turns,
    toolCalls: summary.toolCalls,
    filesChanged: summary.filesChanged,
    tokens: { input: promptTokens(summary.tokens), cached: summary.tokens.cacheRead, output: summary.tokens.output },
    cost: runCost(run, prices),
    notices: [...findings, ...warnings],
  }
}
