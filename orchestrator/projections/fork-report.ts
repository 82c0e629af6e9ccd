// What came of a fork, read from its own trace.
import type { Usage } from "../../spec/conversation.ts"
import { type EventData, eventsOf } from "../../spec/events.ts"
import type { ForkStop } from "../../spec/fork.ts"
import type { Run } from "../../spec/reader.ts"
import type { Verdict } from "../compare/comparison.ts"
import { failureText } from "../fork/limits.ts"
import type { Prices } from "../models/prices.ts"
import { runCost, wasLive } from "./cost.ts"
import { exchangesOf, hasFailed, isModelExchange, type ModelExchange, turnsOf } from "./exchanges.ts"
import { editedTests } from "./findings.ts"
import { totalUsage } from "./summary.ts"

const LONGEST_REASON = 400

export interface ForkReport {
  /** With no `verify`, it follows the agent's exit code. `error` says nothing about the model. */
  readonly verdict: Verdict
  /** Why it failed, or what the error was. */
  readonly reason: string | null
  /** These four count the live part only. */
  readonly turns: number
  readonly tokens: Required<Usage>
  /** US dollars. Null when the price is unknown. */
  readonly cost: number | null
  readonly wallMs: number
  /** Why orca ended the agent. */
  readonly stopped: ForkStop | null
  readonly verify: EventData<"fork.verify"> | null
  /** Files that the replayed prefix left otherwise than the checkpoint has them, and that were set to it. */
  readonly filesReset: readonly string[]
  readonly filesChanged: readonly string[]
  /** Tests that were there at the cursor, and that the fork changed or deleted. */
  readonly editedTests: readonly string[]
  /** What translation left out. */
  readonly dropped: readonly string[]
}

type Judgement = Pick<ForkReport, "verdict" | "reason">

const ERROR_STOPS: readonly ForkStop[] = ["prefix", "workspace", "provider"]
/** How a shell says that it could not find or start a command. */
const CANNOT_RUN = [126, 127]

const error = (reason: string): Judgement => ({ verdict: "error", reason: reason.slice(0, LONGEST_REASON) })
const lastLine = (text: string): string => text.trimEnd().split("\n").at(-1) ?? ""

const isAnswered = (turn: ModelExchange): boolean => turn.response?.data.ending === "complete" && !hasFailed(turn)

/** Everything that makes the outcome no measure of the model. */
function troubleIn({ events, manifest }: Run, turns: readonly ModelExchange[]): string | undefined {
  const [stop] = eventsOf(events, "fork.stop")
  const [end] = eventsOf(events, "run.end")
  if (stop && ERROR_STOPS.includes(stop.data.reason)) return stop.data.message
  if (!end) return `The fork did not finish. ${manifest.problem ?? ""}`.trim()
  if (eventsOf(events, "fork.live").length === 0)
    return `The prefix did not reproduce: the agent exited with ${end.data.exitCode} before the cursor.`
  const last = turns.at(-1)
  if (last?.response && hasFailed(last)) {
    const { status, error: cause } = last.response.data
    return failureText({ origin: last.request.data.served?.by?.origin ?? "", status, error: cause?.message })
  }
  if (!turns.some(isAnswered)) return `The model never answered. ${stop?.data.message ?? ""}`.trim()
  return end.data.signal && !stop ? `The agent was ended by ${end.data.signal}.` : undefined
}

/** An agent that cannot reach its helper model may fail through no fault of the fork's. */
function sideTroubleIn({ events }: Run): string | undefined {
  const stoppedAt = eventsOf(events, "fork.stop")[0]?.clock ?? Infinity
  const last = turnsOf(events).findLast(
    ({ request: { data, clock } }) => data.served?.from !== "tape" && !data.served?.by?.isMain && clock < stoppedAt,
  )
  if (!last || !hasFailed(last)) return undefined
  return `The agent's own call to ${last.request.data.model} failed: ${last.response?.data.error?.message ?? last.response?.data.status}`
}

function judge(run: Run, turns: readonly ModelExchange[]): Judgement {
  const trouble = troubleIn(run, turns)
  if (trouble) return error(trouble)
  const stop = eventsOf(run.events, "fork.stop")[0]?.data
  const verify = eventsOf(run.events, "fork.verify")[0]?.data
  if (verify && CANNOT_RUN.includes(verify.exitCode)) return error(`--verify could not run: ${lastLine(verify.output)}`)
  const exitCode = verify?.exitCode ?? run.manifest.exitCode
  if (exitCode === 0 && (verify || !stop)) return { verdict: "pass", reason: null }
  const sideTrouble = sideTroubleIn(run)
  if (sideTrouble) return error(sideTrouble)
  const outcome = verify?.timedOut
    ? "--verify timed out."
    : `${verify ? "--verify" : "The agent"} exited with ${exitCode}.`
  return { verdict: "fail", reason: stop ? [stop.message, verify ? outcome : []].flat().join(" ") : outcome }
}

export function forkReport(run: Run, prices: Prices): ForkReport {
  const { events } = run
  const [live] = eventsOf(events, "fork.live")
  const end = eventsOf(events, "fork.stop", "run.end")[0]
  const calls = exchangesOf(events).filter(isModelExchange).filter(wasLive)
  const turns = calls.filter(({ request }) => request.data.served?.by?.isMain)
  const sinceCursor = events.filter(({ clock }) => live && clock > live.clock)
  return {
    ...judge(run, turns),
    turns: turns.filter(isAnswered).length,
    tokens: totalUsage(calls.flatMap(({ response }) => response ?? [])),
    cost: runCost(run, prices),
    wallMs: live && end ? Math.round((end.clock - live.clock) / 1000) : 0,
    stopped: eventsOf(events, "fork.stop")[0]?.data.reason ?? null,
    verify: eventsOf(events, "fork.verify")[0]?.data ?? null,
    filesReset: live?.data.reset ?? [],
    filesChanged: [...new Set(eventsOf(sinceCursor, "fs.change").map(({ data }) => data.path))],
    editedTests: editedTests({ ...run, events: sinceCursor }),
    dropped: [
      ...new Set([
        ...calls.flatMap(({ request }) => request.data.served?.by?.dropped ?? []),
        ...eventsOf(events, "fork.dropped").flatMap(({ data }) => data.dropped),
      ]),
    ],
  }
}
