// Sorts a run's turns into threads: the main agent's conversations, and those of the sub-agents that it started.
import type { TraceEvent } from "../../spec/events.ts"
import { asObject, asString, perObject } from "../../spec/json.ts"
import { partsOfType } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { blamesOf } from "./blame.ts"
import { commandLineOf } from "./commands.ts"
import { compactionsOf } from "./compactions.ts"
import { causeOf, type ModelExchange } from "./exchanges.ts"
import { linksOf, type ToolCall } from "./links.ts"
import { textsIn } from "./texts.ts"
import { oneLine } from "./wording.ts"

/** One conversation, through any compaction of it. */
export interface Thread {
  /** The id of its first request. */
  readonly id: string
  /** "main", or what the sub-agent was called. */
  readonly name: string
  /** 0 for the agent itself, 1 for its sub-agents, and so on. */
  readonly depth: number
  /** Inferred: the call whose input is this thread's first prompt. */
  readonly startedBy?: ToolCall
  readonly parent?: Thread
  readonly turns: ModelExchange[]
}

const DELEGATING_TOOL = /agent|task|delegate|spawn/i
const SHORTEST_PROMPT = 8
/** How many turns a sub-agent may take to start, as when it waits for a free slot. */
const TURNS_SEARCHED = 200

function startingCall(
  turn: ModelExchange,
  earlier: readonly ModelExchange[],
  taken: Set<ToolCall>,
): ToolCall | undefined {
  const candidates = earlier.flatMap(({ calls }) => calls).filter((call) => !taken.has(call) && !commandLineOf(call))
  if (candidates.length === 0) return undefined
  const asked = turn.request.data.added
    .filter(({ role }) => role === "user")
    .flatMap(({ parts }) => partsOfType(parts, "text").map(({ text }) => text.trim()))
  const isAsked = (call: ToolCall, text: string): boolean =>
    text.length >= SHORTEST_PROMPT &&
    asked.some((prompt) => prompt === text || (DELEGATING_TOOL.test(call.data.name) && prompt.includes(text)))
  const fit = (call: ToolCall): number =>
    textsIn(call.data.input).reduce((best, text) => Math.max(best, isAsked(call, text.trim()) ? text.length : 0), 0)
  return candidates.filter(fit).sort((a, b) => fit(b) - fit(a))[0]
}

function nameOf({ data }: ToolCall): string {
  const { description, name, subagent_type, agent_type } = asObject(data.input)
  return oneLine([description, name, subagent_type, agent_type].map(asString).find(Boolean) ?? data.name, 40)
}

/** In the order in which they began. */
export const threadsOf = perObject((events: readonly TraceEvent[]): Thread[] => {
  const { turns, turnOf } = linksOf(events)
  const compacted = new Map(compactionsOf(events).map(({ before, after }) => [after, before]))
  const threadOfTurn = new Map<ModelExchange | undefined, Thread>()
  const taken = new Set<ToolCall>()
  const open = (turn: ModelExchange, index: number): Thread => {
    const startedBy = startingCall(turn, turns.slice(Math.max(index - TURNS_SEARCHED, 0), index), taken)
    if (!startedBy) return { id: turn.request.id, name: "main", depth: 0, turns: [] }
    taken.add(startedBy)
    const parent = threadOfTurn.get(turnOf.get(startedBy.id))
    return {
      id: turn.request.id,
      name: nameOf(startedBy),
      depth: (parent?.depth ?? 0) + 1,
      startedBy,
      parent,
      turns: [],
    }
  }
  for (const [index, turn] of turns.entries()) {
    const thread = threadOfTurn.get(turn.parent ?? compacted.get(turn)) ?? open(turn, index)
    thread.turns.push(turn)
    threadOfTurn.set(turn, thread)
  }
  return [...new Set(threadOfTurn.values())]
})

/** The thread that each event belongs to, by the event's id. What belongs to the run as a whole has none. */
export const threadsByEvent = perObject((run: Run): Map<string, Thread> => {
  const { turnOf, commands } = linksOf(run.events)
  const found = new Map<string, Thread>()
  const inherit = (id: string, from: string | undefined): void => {
    const thread = found.get(from ?? "")
    if (thread && !found.has(id)) found.set(id, thread)
  }
  for (const thread of threadsOf(run.events)) for (const { request } of thread.turns) found.set(request.id, thread)
  for (const [id, turn] of turnOf) inherit(id, turn.request.id)
  for (const { command, call } of commands) inherit(command.id, call?.id)
  for (const { change, suspects } of blamesOf(run)) inherit(change.id, suspects[0]?.call?.id)
  for (const event of run.events) if (event.type !== "fs.change") inherit(event.id, causeOf(event))
  return found
})
