// A comparison: many forks, each with a verdict, and what they add up to.
import type { Usage } from "../../spec/conversation.ts"
import type { ForkStop } from "../../spec/fork.ts"

/** `error` says nothing about the model: its provider failed, or the fork never reached the cursor. */
export type Verdict = "pass" | "fail" | "error"

/** One fork. Tokens, cost and time are those of its live part. */
export interface Trial {
  readonly model: string
  /** It is the model that the recording used, added by `--control`. */
  readonly control: boolean
  /** The run that was forked, and the checkpoint. */
  readonly parentRunId: string
  readonly from: number
  /** Counts from 1. */
  readonly trial: number
  readonly verdict: Verdict
  /** Why it failed, or what the error was. */
  readonly reason: string | null
  /** The fork's own run. Null when it could not be started. */
  readonly runId: string | null
  readonly turns: number
  readonly tokens: Required<Usage>
  /** US dollars. Null when the price is unknown. */
  readonly cost: number | null
  readonly wallMs: number
  readonly stopped: ForkStop | null
  /** Requests of the replayed prefix that differed from the recorded ones. */
  readonly divergences: number
  /** Tests that were there at the cursor, and that the fork changed or deleted. */
  readonly editedTests: readonly string[]
  /** What translation left out. */
  readonly dropped: readonly string[]
}

export interface ModelScore {
  readonly model: string
  readonly control: boolean
  readonly passes: number
  readonly fails: number
  readonly errors: number
  /** The 95% Wilson interval of its pass rate, errors aside. Null when every trial was an error. */
  readonly interval: readonly [low: number, high: number] | null
  /** Of all its trials together. */
  readonly cost: number | null
}

export interface Difference {
  readonly better: string
  readonly worse: string
  /** Two-sided, by Fisher's exact test, and adjusted by Holm's method for the number of pairs. */
  readonly p: number
  readonly couldBeChance: boolean
}

export interface Comparison {
  /** `cmp_` and 12 hex digits. */
  readonly id: string
  readonly startedAt: string
  /** One that is not finished goes on when the same command is given again. */
  readonly finished: boolean
  /** Null when the agent's own exit code was the check. */
  readonly verify: string | null
  readonly trials: number
  readonly results: readonly Trial[]
  readonly scores: readonly ModelScore[]
  /** Each pair of models whose pass rates differ. */
  readonly differences: readonly Difference[]
}
