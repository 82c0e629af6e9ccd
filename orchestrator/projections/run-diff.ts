// How two runs differ: in how they were set up, where they part, and in the calls that they made.

import { sortedJson } from "../../spec/json.ts"
import { slotsOf } from "../../spec/matching/question.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import type { Run } from "../../spec/reader.ts"
import { hasFailed, modelOf, noveltyOf } from "./exchanges.ts"
import type { Difference } from "./grade.ts"
import { normaliserOf, type Step, type StepPair } from "./line-up.ts"
import { linksOf } from "./links.ts"
import { textDiff } from "./text-diff.ts"

export interface FirstDifference extends Difference {
  /** Null for a run that has no such step. */
  readonly a: Step | null
  readonly b: Step | null
}

/** The models that really answered, which in a fork are not those that the agent asked for. */
export const modelsOf = (run: Run): string[] => [...new Set(linksOf(run.events).turns.map(modelOf))]

function setupOf(run: Run, rules: MatchRules): Map<string, string> {
  const first = linksOf(run.events).turns.find((turn) => !hasFailed(turn))
  const novelty = first && noveltyOf(first)
  const normalise = normaliserOf(run, rules)
  const texts = {
    "the model": modelsOf(run).sort().join("\n"),
    "the system prompt": novelty?.system.join("\n"),
    "the tools": sortedJson(novelty?.tools, 1).replaceAll("\\n", "\n"),
    "the parameters": sortedJson(novelty?.params, 1),
    "the context that the agent added": novelty && slotsOf(novelty).get("context"),
  }
  return new Map(Object.entries(texts).map(([what, text = ""]) => [what, normalise(text)]))
}

/** What was already different at the first request. It may explain the first difference, but is not a step. */
export function setupDifferences(a: Run, b: Run, rules: MatchRules): Difference[] {
  const other = setupOf(b, rules)
  return [...setupOf(a, rules)]
    .filter(([what, text]) => text !== other.get(what))
    .map(([what, text]) => ({ what, diff: textDiff(text, other.get(what) ?? "") }))
}

function whatDiffers({ a, b }: StepPair): string {
  if (a?.kind === "call" || b?.kind === "call") return "a tool call"
  const { kind, tool } = a ?? b ?? {}
  return kind === "result" ? `the result of ${tool}` : kind === "prompt" ? "the prompt" : "the model's answer"
}

export function firstDifference(pairs: readonly StepPair[]): FirstDifference | null {
  const pair = pairs.find(({ status }) => status !== "same")
  if (!pair) return null
  const { a = null, b = null } = pair
  return { what: whatDiffers(pair), a, b, diff: textDiff(a?.text ?? "", b?.text ?? "") }
}

/** Only the calls, so a call that took the place of an answer stands alone. */
export const callPairs = (pairs: readonly StepPair[]): StepPair[] =>
  pairs.flatMap(({ status, ...sides }): StepPair[] => {
    const [a, b] = [sides.a, sides.b].map((step) => (step?.kind === "call" ? step : undefined))
    return a || b ? [{ status: a && b ? status : a ? "only-a" : "only-b", a, b }] : []
  })
