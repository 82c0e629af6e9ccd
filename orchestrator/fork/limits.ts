// When a fork must be stopped. No I/O here.
import { misuse } from "../../spec/errors.ts"
import type { EventData } from "../../spec/events.ts"
import type { LiveOutcome } from "../../spec/live.ts"

export type Stop = EventData<"fork.stop">

export interface ForkLimits {
  /** US dollars. The call that passes it is the last. */
  readonly maxCost?: number
  /** Live calls to the fork's model. */
  readonly maxTurns?: number
  /** From the cursor on. `verify` gets as long again. */
  readonly timeoutMs?: number
}

export interface Spending {
  /** Answered, or under way. */
  readonly turns: number
  /** Of the calls whose price is known. */
  readonly cost: number
  /** The model answered without token counts. */
  readonly isUnmetered: boolean
  readonly failuresInARow: number
}

export const NOTHING_SPENT: Spending = { turns: 0, cost: 0, isUnmetered: false, failuresInARow: 0 }

/** An agent may mend a refusal by renewing its login or compacting, and a busy server may recover. */
const MOST_FAILURES = { refused: 3, busy: 6 }
/** The longest that a timer can wait. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1

export function requireCount(flag: string, value: number | undefined, most = Number.MAX_SAFE_INTEGER): void {
  if (value === undefined || (Number.isInteger(value) && value >= 1 && value <= most)) return
  throw misuse(`${flag} takes a whole number from 1${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : " up"}.`)
}

export function checkLimits({ maxCost, maxTurns, timeoutMs }: ForkLimits): void {
  requireCount("--max-turns", maxTurns)
  if (maxCost !== undefined && !(maxCost > 0)) throw misuse("--max-cost takes a sum of dollars above 0.")
  if (timeoutMs !== undefined && !(timeoutMs >= 1 && timeoutMs <= LONGEST_TIMEOUT_MS))
    throw misuse("--timeout takes a time above 0, and below 24 days.")
}

export function afterOutcome(before: Spending, { isMain, error, usage }: LiveOutcome, cost: number | null): Spending {
  const spending = { ...before, cost: before.cost + (cost ?? 0) }
  if (!isMain) return spending
  return error === undefined
    ? { ...spending, failuresInARow: 0, isUnmetered: before.isUnmetered || !usage }
    : { ...spending, failuresInARow: before.failuresInARow + 1, turns: before.turns - 1 }
}

/** Asked before each call to the fork's model, so that the tools of its last turn still run. */
export function limitReached(
  { turns, cost, isUnmetered }: Spending,
  { maxTurns, maxCost }: ForkLimits,
): Stop | undefined {
  if (maxTurns !== undefined && turns >= maxTurns)
    return { reason: "max-turns", message: `It reached --max-turns ${maxTurns}.` }
  if (maxCost === undefined) return undefined
  if (cost >= maxCost) return { reason: "max-cost", message: `It reached --max-cost ${maxCost}.` }
  const message = "The provider sends no token counts, so --max-cost cannot be kept. Use --max-turns."
  return isUnmetered ? { reason: "provider", message } : undefined
}

/** Left alone, some agents retry for minutes. */
export function providerGivenUp({ failuresInARow }: Spending, outcome: LiveOutcome): Stop | undefined {
  const { isMain, error, status, isHopeless } = outcome
  if (!isMain || error === undefined) return undefined
  const isRefusal = status >= 400 && status < 500 && status !== 408 && status !== 429
  const isOver = isHopeless || failuresInARow >= MOST_FAILURES[isRefusal ? "refused" : "busy"]
  return isOver ? { reason: "provider", message: failureText(outcome) } : undefined
}

export const failureText = ({
  origin,
  status,
  error = "",
}: Pick<LiveOutcome, "origin" | "status" | "error">): string =>
  error.startsWith("orca ") ? error : `${origin} answered ${status}: ${error}`
