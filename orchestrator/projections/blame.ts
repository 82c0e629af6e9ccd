// Infers which tool call or command made each file change. A snapshot says only that a file changed since the last one.
import { groupBy } from "../../spec/collections.ts"
import { type EventOf, eventsOf, isEvent, type TraceEvent } from "../../spec/events.ts"
import { perObject } from "../../spec/json.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import type { ShellCommand } from "./commands.ts"
import { causeOf, type ModelExchange } from "./exchanges.ts"
import { linksOf, type ToolCall } from "./links.ts"
import { callReach, lineReach, mentions, REACH, type Reach, type Target } from "./reach.ts"

export type Change = EventOf<"fs.change">
type Snapshot = EventOf<"fs.snapshot">

/** A tool call, a command, a command with the call that ran it, or an answer that the agent applied. */
export interface Actor {
  /** The command if there is one, or else the call or the answer. */
  readonly event: TraceEvent
  readonly call?: ToolCall
  readonly shell?: ShellCommand
}

export interface Suspect extends Actor {
  readonly reach: Reach
}

export interface Blame {
  readonly change: Change
  /** The last snapshot without the change, and the first with it. */
  readonly before?: Snapshot
  readonly after?: Snapshot
  /** The likeliest first. Empty when nothing that the agent did accounts for it. */
  readonly suspects: readonly Suspect[]
}

/** The clocks between which the effects of an actor can first show in a snapshot. */
interface Span extends Actor {
  readonly from: number
  readonly until: number
}

/** The shell layer hears of a command after it has begun, and this much later on a busy machine. */
const REPORTING_LAG_MS = 250
/** A kernel may stamp files with a clock that lags by this much. */
const FILE_CLOCK_TICK_MS = 10

/** A program that uses tool calls for structured output answers none, and each would stay a suspect for good. */
const UNANSWERED_TURNS_KEPT = 32

/** For a turn whose calls nothing answered, the later response from which they no longer count as at work. */
function givingUp(unanswered: readonly ModelExchange[]): Map<ModelExchange, TraceEvent | undefined> {
  const inOrder = unanswered.toSorted((a, b) => (a.response?.clock ?? 0) - (b.response?.clock ?? 0))
  return new Map(inOrder.map((turn, index) => [turn, inOrder[index + UNANSWERED_TURNS_KEPT]?.response]))
}

function spansOf(events: readonly TraceEvent[]): Span[] {
  const { commands, turns, turnOf, resultOfCall } = linksOf(events)
  const snapshotFor = new Map(eventsOf(events, "fs.snapshot").map((snapshot) => [causeOf(snapshot), snapshot.clock]))
  const seenAt = (event: TraceEvent | undefined): number =>
    event ? (snapshotFor.get(event.id) ?? event.clock) : Infinity
  const nextTurn = new Map(turns.map((turn) => [turn.parent, turn]))
  const givenUpAt = givingUp(turns.filter((turn) => turn.calls.length > 0 && !nextTurn.has(turn)))
  const ofCalls = turns.flatMap((turn) =>
    turn.calls.map((call): Span => {
      const answered = turnOf.get(resultOfCall.get(call.id)?.id ?? "") ?? nextTurn.get(turn)
      // A tool can start while its response is still streaming, but not before the request's snapshot.
      const from = turn.response?.data.snapshotLate ? turn.request.clock : seenAt(turn.request)
      return { event: call, call, from, until: seenAt(answered?.request ?? givenUpAt.get(turn)) }
    }),
  )
  const ofCommands = commands.map((shell): Span => {
    const { command: event, call, result } = shell
    const earliest = call ? seenAt(turnOf.get(call.id)?.request) : event.clock
    const from = Math.min(event.clock, Math.max(event.clock - REPORTING_LAG_MS * 1000, earliest))
    return { event, call, shell, from, until: seenAt(result) }
  })
  // An agent that offers no tools applies the edits that it finds in the model's answer.
  const ofAnswers = turns.flatMap(({ response, calls, stated }, index): Span[] => {
    if (!response || calls.length > 0 || stated.tools.data.tools?.length) return []
    return [{ event: response, from: response.clock, until: seenAt(turns[index + 1]?.request) }]
  })
  return [...ofCalls, ...ofCommands, ...ofAnswers].sort((a, b) => a.from - b.from)
}

/** When the file was written, or deleted alone or with a folder. A time that was copied or set back says nothing. */
function changedAt({ data }: Change, before: Snapshot | undefined, after: Snapshot): number | undefined {
  const withFolders = data.path.split("/").map((_, depth, names) => names.slice(0, depth + 1).join("/"))
  const times = (data.status === "deleted" ? withFolders : [data.path]).map((path) => after.data.mtimes?.[path])
  const time = times.findLast((candidate) => candidate !== undefined)
  if (typeof time !== "number" || !before || time < Date.parse(before.time) - REPORTING_LAG_MS) return undefined
  // Some filesystems keep only whole seconds.
  return data.status !== "deleted" && Number.isInteger(time / 1000) ? undefined : time
}

/** Whether a time is so early that the actor cannot have begun. */
function predates(time: number, { event, call }: Actor, response: ModelExchange["response"]): boolean {
  const reported = Date.parse(event.time)
  if (!response || (call && call.clock > event.clock)) return time < reported - REPORTING_LAG_MS
  const endedAt = Date.parse(response.time)
  if (time >= endedAt) return false
  // The end of a response is noted after the agent has it, and each chunk before.
  const { durationMs, wire } = response.data
  const lastChunkMs = wire?.timing.reduce((sum, [ms]) => sum + ms, 0) ?? 0
  return time < endedAt - durationMs + lastChunkMs - FILE_CLOCK_TICK_MS
}

const isKnownToRun = ({ shell }: Actor, at: Snapshot): boolean => !shell || shell.command.clock < at.clock

/** Remembered for as long as the run lives. In the order of the changes. */
export const blamesOf = perObject(({ events, manifest }: Run): Blame[] => {
  const { commandsOfCall, resultOfCall, turnOf } = linksOf(events)
  const changes = groupBy(eventsOf(events, "fs.change"), causeOf)
  const reachOf = ({ event, call, shell }: Actor, target: Target): Reach => {
    if (isEvent(event, "model.response"))
      return mentions(textOf(event.data.content), target.path) ? REACH.covers : REACH.none
    if (shell) return lineReach(shell.command.data.command, { ...target, cwd: shell.command.data.cwd })
    if (!call) return REACH.none
    const reach = callReach(call, target, commandsOfCall.has(call.id))
    const result = resultOfCall.get(call.id)?.data
    const wasRefused = result?.isError && !/exit/i.test(JSON.stringify(result.content))
    return wasRefused ? REACH.none : reach
  }
  const waiting = changes.size > 0 ? spansOf(events).reverse() : []
  const blames: Blame[] = []
  let open: Span[] = []
  let before: Snapshot | undefined
  for (const after of events) {
    if (!isEvent(after, "fs.snapshot")) continue
    while ((waiting.at(-1)?.from ?? Infinity) < after.clock) open.push(waiting.pop() as Span)
    for (const change of changes.get(after.id) ?? []) {
      const { root, cwd } = manifest.place
      const target = { root, cwd, path: change.data.path, isDeleted: change.data.status === "deleted" }
      const time = changedAt(change, before, after) ?? Infinity
      const fitting = open.flatMap((span): (Span & Suspect)[] => {
        const reach = reachOf(span, target)
        const isPlain = reach === REACH.names && isKnownToRun(span, after)
        const response = turnOf.get((span.call ?? span.event).id)?.response
        return reach === REACH.none || (!isPlain && predates(time, span, response)) ? [] : [{ ...span, reach }]
      })
      // A command that was heard of only after the snapshot may have begun before it, and counts if it fits better.
      const best = fitting.reduce((most, span) => (isKnownToRun(span, after) ? Math.max(most, span.reach) : most), 0)
      const suspects = fitting
        .filter((span) => isKnownToRun(span, after) || span.reach > best)
        .sort((a, b) => b.reach - a.reach || a.until - b.until || b.event.seq - a.event.seq)
      blames.push({ change, before, after, suspects })
    }
    open = open.filter(({ until }) => until > after.clock)
    before = after
  }
  return blames
})

export const BLAME_RULES = {
  [REACH.names]: { rule: "names-file", why: "was at work when the file changed, and names it" },
  [REACH.covers]: { rule: "covers-file", why: "was at work when the file changed, and its words fit it" },
  [REACH.possible]: { rule: "at-work", why: "was at work when the file changed, but does not name it" },
  [REACH.none]: { rule: "outside", why: "no tool call or command of the agent accounts for it" },
} as const
