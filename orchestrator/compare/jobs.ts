// The forks that a comparison consists of. No I/O here.

import { sha256 } from "../../spec/integrity.ts"
import { sortedJson } from "../../spec/json.ts"
import type { Run } from "../../spec/reader.ts"
import { sumOfUsage } from "../../spec/usage.ts"
import type { ForkOptions } from "../api/fork.ts"
import type { ForkPoint } from "../fork/cursor.ts"
import type { ForkLimits } from "../fork/limits.ts"
import { sumOfCosts } from "../projections/cost.ts"
import type { Trial } from "./comparison.ts"

export interface Subject {
  readonly recorded: Run
  readonly point: ForkPoint
}

export interface Job extends Subject {
  readonly index: number
  readonly label: Pick<Trial, "model" | "control" | "parentRunId" | "from" | "trial">
}

/** What an attempt at a job used up. */
export type Effort = Pick<Trial, "turns" | "tokens" | "cost" | "wallMs" | "editedTests" | "dropped">

/** Trial by trial, so that a slow hour at a provider, or an interruption, falls on all models alike. */
export function jobsOf(
  subjects: readonly Subject[],
  models: readonly string[],
  trials: number,
  withControl: boolean,
): Job[] {
  const round = subjects.flatMap((subject) => {
    const { recordedModel, checkpoint } = subject.point
    return [...new Set(withControl ? [...models, recordedModel] : models)].map((model) => ({
      ...subject,
      label: {
        model,
        control: withControl && model === recordedModel,
        parentRunId: subject.recorded.manifest.id,
        from: checkpoint.seq,
      },
    }))
  })
  return Array.from({ length: trials }, (_, trial) =>
    round.map((job, place) => ({
      ...job,
      index: trial * round.length + place,
      label: { ...job.label, trial: trial + 1 },
    })),
  ).flat()
}

export const isResultOf = ({ label }: Job, { model, parentRunId, from, trial }: Trial): boolean =>
  label.model === model && label.parentRunId === parentRunId && label.from === from && label.trial === trial

/** Of all that decides what a verdict means. */
export function planDigest(jobs: readonly Job[], options: ForkOptions): string {
  const { verify, say, systemAppend, toolResults = {}, maxCost, maxTurns, timeoutMs, strict = false } = options
  const conditions = { verify, say, systemAppend, toolResults, maxCost, maxTurns, timeoutMs, strict }
  return sha256(sortedJson([jobs.map(({ label }) => label), conditions]))
}

export function totalEffort(efforts: readonly Effort[]): Effort {
  const sum = (pick: (effort: Effort) => number): number => efforts.reduce((total, effort) => total + pick(effort), 0)
  return {
    turns: sum(({ turns }) => turns),
    tokens: sumOfUsage(efforts.map(({ tokens }) => tokens)),
    cost: sumOfCosts(efforts.map(({ cost }) => cost)),
    wallMs: sum(({ wallMs }) => wallMs),
    editedTests: [...new Set(efforts.flatMap(({ editedTests }) => editedTests))],
    dropped: [...new Set(efforts.flatMap(({ dropped }) => dropped))],
  }
}

/** A job that goes on after an interruption has what was left of its limits, and always one call. */
export const limitsLeft = ({ maxCost, maxTurns, timeoutMs }: ForkLimits, spent: Effort): ForkLimits => ({
  maxCost: maxCost && Math.max(maxCost - (spent.cost ?? 0), Number.MIN_VALUE),
  maxTurns: maxTurns && Math.max(maxTurns - spent.turns, 1),
  timeoutMs: timeoutMs && Math.max(timeoutMs - spent.wallMs, 1),
})
