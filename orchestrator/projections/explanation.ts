// Tells the story of one file change: the step that made it, and what led the model to that step.
import { type EventOf, isEvent } from "../../spec/events.ts"
import { partsOfType, textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { type Actor, BLAME_RULES, type Blame } from "./blame.ts"
import { commandLineOf } from "./commands.ts"
import { compactionsOf, personAsked } from "./compactions.ts"
import { causeOf, hasFailed, type ModelExchange } from "./exchanges.ts"
import { linksOf, type ToolCall } from "./links.ts"
import { editedFiles, onlyLooks, REACH } from "./reach.ts"
import { outputOf } from "./texts.ts"
import { type Thread, threadsByEvent } from "./threads.ts"
import { describerOf } from "./timeline.ts"
import { oneLine } from "./wording.ts"

export interface Quote {
  readonly seq: number
  readonly text: string
}

export interface ToolCallRef {
  readonly seq: number
  readonly callId: string
  readonly name: string
  readonly input: unknown
  /** Its input in a line. */
  readonly summary: string
}

export interface Explanation {
  /** `outside` is a person, or a process that orca did not see. */
  readonly author: "agent" | "outside"
  /** False when the step does not name the file, or another step at work at the time fits as well. */
  readonly certain: boolean
  readonly rule: string
  /** Of the step: its command if it ran one, or else its tool call. Null when it came from outside. */
  readonly seq: number | null
  readonly turn: number | null
  readonly toolCall: ToolCallRef | null
  readonly command: (Quote & { readonly exitCode: number | null }) | null
  /** Other steps that fit as well. */
  readonly others: readonly Quote[]
  /** The model's last words before the step. */
  readonly said: Quote | null
  /** The last tool results before it, with the calls that fetched them. */
  readonly read: readonly (Quote & { readonly call: string })[]
  /** What the person had asked. */
  readonly prompt: Quote | null
  /** The sub-agent that took the step, and what it had been asked. */
  readonly subAgent: (Quote & { readonly name: string }) | null
  /** The request that the model answered with the step. */
  readonly requestSeq: number | null
}

const QUOTE_LENGTH = 400
const RECENT_TURNS = 2
const MOST_READ = 3

/** The turn and those before it in its thread, latest first. */
const upTo = (thread: Thread | undefined, turn: ModelExchange | undefined): ModelExchange[] =>
  thread && turn ? thread.turns.slice(0, thread.turns.indexOf(turn) + 1).reverse() : []

function firstQuote(turns: readonly ModelExchange[], pick: (turn: ModelExchange) => Quote | undefined): Quote | null {
  for (const turn of turns) {
    const quote = pick(turn)
    if (quote?.text) return { seq: quote.seq, text: oneLine(quote.text, QUOTE_LENGTH) }
  }
  return null
}

function wordsOf({ response }: ModelExchange): Quote | undefined {
  if (!response) return undefined
  const { content } = response.data
  return { seq: response.seq, text: textOf(content).trim() || (partsOfType(content, "reasoning").at(-1)?.text ?? "") }
}

const lastPrompt = ({ events }: Run, turns: readonly ModelExchange[]): Quote | null =>
  firstQuote(turns, (turn) => ({ seq: turn.request.seq, text: personAsked(events, turn) }))

/** The last turns that were fresh in the model's mind: none from before the prompt, or from before a compaction. */
function recentTurns({ events }: Run, history: readonly ModelExchange[]): ModelExchange[] {
  const compacted = new Set(compactionsOf(events).map(({ after }) => after))
  const latest = history.filter((turn) => !hasFailed(turn)).slice(0, RECENT_TURNS)
  const opening = latest.findIndex((turn) => compacted.has(turn) || personAsked(events, turn) !== "")
  return opening < 0 ? latest : latest.slice(0, opening + 1)
}

/** That an edit or a silent command went through tells the model nothing. */
function isNews({ events }: Run, result: EventOf<"tool.result">): boolean {
  const { byId, commandsOfCall } = linksOf(events)
  const call = byId.get(causeOf(result))
  if (result.data.isError || !call || !isEvent(call, "tool.call") || onlyLooks(call)) return true
  const ran = commandsOfCall.get(call.id)
  if (ran) return ran.some(({ result: end }) => end?.data.exitCode !== 0 || end.data.stdout || end.data.stderr)
  return editedFiles(call).length === 0
}

export function explain(run: Run, { suspects }: Pick<Blame, "suspects">): Explanation {
  const { turns, turnOf, byId } = linksOf(run.events)
  const describe = describerOf(run)
  const callText = (call: ToolCall): string => `${oneLine(call.data.name)} ${describe(call).detail}`
  const actorText = ({ shell, call }: Actor): string =>
    shell ? describe(shell.command).detail : call ? callText(call) : ""
  const [first, ...rest] = suspects
  const { call, shell, reach = REACH.none } = first ?? {}
  const others = rest.filter((other) => other.reach === reach && (!call || other.call !== call))

  // A command that no call asked for, such as a hook's, still ran in the service of the turn before it.
  const turn = call ? turnOf.get(call.id) : first && turns.findLast(({ request }) => request.clock < first.event.clock)
  const thread = threadsByEvent(run).get(turn?.request.id ?? "")
  const history = upTo(thread, turn)
  let [top, topHistory] = [thread, history]
  for (; top?.startedBy; top = top.parent) topHistory = upTo(top.parent, turnOf.get(top.startedBy.id))
  const task = thread?.startedBy && lastPrompt(run, history)
  const recent = call || !shell ? recentTurns(run, history) : []
  const line = shell?.command.data.command ?? (call && commandLineOf(call))

  return {
    author: first ? "agent" : "outside",
    certain: !first || (reach > REACH.possible && others.length === 0),
    rule: BLAME_RULES[reach].rule,
    seq: first?.event.seq ?? null,
    turn: turn ? turns.indexOf(turn) + 1 : null,
    toolCall: call ? { seq: call.seq, ...call.data, summary: describe(call).detail } : null,
    command:
      first && line ? { seq: first.event.seq, text: line, exitCode: shell?.result?.data.exitCode ?? null } : null,
    others: others.map((other) => ({ seq: other.event.seq, text: actorText(other) })),
    said: firstQuote(recent, wordsOf),
    read: recent
      .toReversed()
      .flatMap(({ results }) => results)
      .filter((result) => isNews(run, result))
      .slice(-MOST_READ)
      .map((result) => {
        const asked = byId.get(causeOf(result)) as ToolCall | undefined
        const text = oneLine(outputOf(result.data.content), QUOTE_LENGTH)
        return { seq: result.seq, call: asked?.type === "tool.call" ? callText(asked) : (result.data.name ?? ""), text }
      }),
    prompt: lastPrompt(run, topHistory),
    subAgent: thread && task ? { name: thread.name, ...task } : null,
    requestSeq: turn?.request.seq ?? null,
  }
}
