// Where a fork leaves its recording, and what it changes there. No I/O here.

import { misuse, OrcaError } from "../../spec/errors.ts"
import { eventsOf, isEvent, lastSeq, type TraceEvent } from "../../spec/events.ts"
import type { ForkEdit } from "../../spec/fork.ts"
import type { Run } from "../../spec/reader.ts"
import { causeOf, type ModelExchange, turnsOf } from "../projections/exchanges.ts"
import { type Checkpoint, checkpointsOf } from "../projections/snapshots.ts"

export interface EditOptions {
  /** A user message to add at the cursor. */
  readonly say?: string
  /** An instruction to add to the system prompt from the cursor on. */
  readonly systemAppend?: string
  /** Text that the model gets in place of a tool's result, by the `seq` of that result or of its call. */
  readonly toolResults?: Readonly<Record<number, string>>
}

export interface ForkPoint {
  readonly checkpoint: Checkpoint
  /** The recorded exchange whose request is the first to go live. */
  readonly exchange: ModelExchange
  /** The model that answered it, as the user would name it. */
  readonly recordedModel: string
  /** Those that the recording made up to here, if it is a fork itself, and then the new ones. */
  readonly edits: readonly ForkEdit[]
}

/** The checkpoint at `seq`, or the nearest before it. Nothing has happened before the first, so that one will do. */
function checkpointFor(run: Run, seq = 0): Checkpoint {
  const last = lastSeq(run.events)
  if (!Number.isInteger(seq) || seq < 0 || seq > last)
    throw misuse(`${run.manifest.id} has no event ${seq}. \`orca checkpoints\` lists where it can be forked.`)
  const checkpoints = checkpointsOf(run)
  const found = checkpoints.findLast((checkpoint) => checkpoint.seq <= seq) ?? checkpoints[0]
  if (found) return found
  const message = `${run.manifest.id} has no checkpoint: it holds no model call at which its files were settled.`
  throw new OrcaError({ reason: "no-checkpoint", message })
}

function callIdAt(events: readonly TraceEvent[], seq: number, cursor: ModelExchange): string {
  const named = events.find((event) => event.seq === seq)
  const result = eventsOf(events, "tool.result").find((event) => event === named || causeOf(event) === named?.id)
  if (!named || !isEvent(named, "tool.result", "tool.call") || !result)
    throw misuse(`Event ${seq} is no tool result. \`orca events --type tool.result\` lists them.`)
  for (let turn: ModelExchange | undefined = cursor; turn; turn = turn.parent)
    if (turn.results.includes(result)) return result.data.callId
  throw misuse(
    `The result at ${seq} is not in the conversation at ${cursor.request.seq}. Fork from a later checkpoint.`,
  )
}

function newEdits({ events }: Run, cursor: ModelExchange, turn: number, options: EditOptions): ForkEdit[] {
  const { say, systemAppend, toolResults = {} } = options
  if (say?.trim() === "" || systemAppend?.trim() === "") throw misuse("--say and --system-append need some text.")
  const { conversation, messageCount } = cursor.request.data
  return [
    ...Object.entries(toolResults).map(
      ([seq, text]): ForkEdit => ({ kind: "tool-result", text, turn, callId: callIdAt(events, Number(seq), cursor) }),
    ),
    ...(systemAppend ? [{ kind: "system-append", text: systemAppend, turn } as const] : []),
    ...(say ? [{ kind: "say", text: say, turn, conversation, at: messageCount } as const] : []),
  ]
}

/** The agent never learnt of a fork's edits, so only orca can make them again. */
function inheritedEdits({ events }: Run, turn: number): ForkEdit[] {
  const requests = eventsOf(events, "model.request")
  const twinOf = (id: string): string => requests.find(({ data }) => data.served?.recorded === id)?.id ?? id
  return eventsOf(events, "fork.live")
    .flatMap(({ data }) => data.edits)
    .filter((edit) => edit.turn <= turn)
    .map((edit) => (edit.kind === "say" ? { ...edit, conversation: twinOf(edit.conversation) } : edit))
}

/** With no `from`, a replaced result is first seen where it was first sent, and anything else begins at the start. */
function defaultSeq(turns: readonly ModelExchange[], { toolResults = {} }: EditOptions): number | undefined {
  const seqs = Object.keys(toolResults).map(Number)
  const isNamed = ({ seq }: TraceEvent): boolean => seqs.includes(seq)
  return turns.findLast(({ results, parent }) => results.some(isNamed) || parent?.calls.some(isNamed))?.request.seq
}

export function forkPointOf(run: Run, options: EditOptions & { readonly from?: number }): ForkPoint {
  const turns = turnsOf(run.events)
  const checkpoint = checkpointFor(run, options.from ?? defaultSeq(turns, options))
  const exchange = turns[checkpoint.turn - 1] as ModelExchange
  const { model, served } = exchange.request.data
  return {
    checkpoint,
    exchange,
    recordedModel: (served?.from === "live" && served.by ? run.manifest.fork?.model : served?.by?.model) ?? model,
    edits: [...inheritedEdits(run, checkpoint.turn), ...newEdits(run, exchange, checkpoint.turn, options)],
  }
}
