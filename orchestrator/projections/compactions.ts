// Finds the requests at which an agent replaced part of its conversation with a summary, or dropped it.
import type { Message } from "../../spec/conversation.ts"
import type { TraceEvent } from "../../spec/events.ts"
import { asObject, perObject } from "../../spec/json.ts"
import { partsOfType, textOf } from "../../spec/parts.ts"
import type { ModelExchange } from "./exchanges.ts"
import { linksOf } from "./links.ts"
import { promptIn } from "./texts.ts"

export interface Compaction {
  /** The last turn that had the whole conversation, and the first that had less. */
  readonly before: ModelExchange
  readonly after: ModelExchange
  /** The turn in which the model wrote the summary. */
  readonly summary?: ModelExchange
}

const PROBE_LENGTH = 80
/** A summary is used at once or never, give or take the requests of sub-agents. */
const SUMMARIES_KEPT = 4

const allText = (messages: readonly Message[]): string => messages.map(({ parts }) => textOf(parts)).join("\n")

/** The Responses API compacts on the server: it is sent a trigger, and gives an encrypted item to send from then on. */
const holdsItem = (messages: readonly Message[], type: "compaction" | "compaction_trigger"): boolean =>
  messages.some(({ parts }) => partsOfType(parts, "other").some(({ raw }) => asObject(raw).type === type))

/** A piece of the summary by which to know it again, if this turn asked for one of a conversation. */
function summaryProbe({ request, response, calls, parent }: ModelExchange): string | undefined {
  if (!response || calls.length > 0 || (!parent && request.data.messageCount <= 2)) return undefined
  if (!/summar|compact|state_snapshot/i.test(allText(request.data.added))) return undefined
  const pieces = textOf(response.data.content).split(/<\/?\w+>|\n/)
  return pieces
    .map((piece) => piece.trim())
    .findLast((piece) => piece.length >= 8)
    ?.slice(0, PROBE_LENGTH)
}

/** A request that leaves its history with the provider holds only what is new, and has lost nothing. */
function hasShrunk({ request: { data }, parent, results }: ModelExchange): boolean {
  if (!parent || data.messageCount > parent.request.data.messageCount) return false
  return data.messageCount > data.added.length + results.length
}

export const compactionsOf = perObject((events: readonly TraceEvent[]): Compaction[] => {
  const found: Compaction[] = []
  let summaries: { turn: ModelExchange; probe: string }[] = []
  const { turns } = linksOf(events)
  for (const [index, after] of turns.entries()) {
    const { parent, request } = after
    const previous = turns[index - 1]
    if (previous && !parent && holdsItem(request.data.added, "compaction")) {
      const isTriggered = holdsItem(previous.request.data.added, "compaction_trigger")
      found.push({ before: previous, after, summary: isTriggered ? previous : undefined })
      continue
    }
    const opening = summaries.length > 0 ? allText(parent ? (request.data.revised ?? []) : request.data.added) : ""
    const shrunk = hasShrunk(after)
    const summary = summaries.findLast(
      ({ turn, probe }) => opening.includes(probe) || (shrunk && turn === parent),
    )?.turn
    const before = parent ?? summary
    if (before && (summary || shrunk)) found.push({ before, after, summary })
    const probe = summaryProbe(after)
    summaries = summaries.filter(({ turn }) => turn !== summary)
    if (probe) summaries = [...summaries, { turn: after, probe }].slice(-SUMMARIES_KEPT)
  }
  return found
})

const compactionTurns = perObject((events: readonly TraceEvent[]) => ({
  summaries: new Set(compactionsOf(events).map(({ summary }) => summary)),
  reopenings: new Map(compactionsOf(events).map(({ after, summary }) => [after, summary])),
}))

/** What a person asked in a turn. An agent's request for a summary, and the summary itself, are nobody's prompt. */
export function personAsked(events: readonly TraceEvent[], turn: ModelExchange): string {
  const { summaries, reopenings } = compactionTurns(events)
  if (summaries.has(turn)) return ""
  if (turn.parent || !reopenings.has(turn)) return promptIn(turn.request.data.added)
  const summary = reopenings.get(turn)
  const probe = summary && summaryProbe(summary)
  const prompts = turn.request.data.added.flatMap(({ role, parts }) => parts.map((part) => ({ role, parts: [part] })))
  const summaryAt = probe ? prompts.findLastIndex(({ parts }) => textOf(parts).includes(probe)) : -1
  return promptIn(
    prompts
      .slice(summaryAt + 1)
      .filter((prompt) => promptIn([prompt]))
      .slice(-1),
  )
}
