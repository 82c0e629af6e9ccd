// A fork: the tape up to the cursor, and live calls after it.
import { messageOf } from "../../spec/errors.ts"
import { type Cursor, STEERING, type SteeringCalls } from "../../spec/live.ts"
import type { Tape, TapeEntry } from "../../spec/tape.ts"
import { busAddress } from "../lib/bus/address.ts"
import { BusClient } from "../lib/bus/client.ts"
import type { Worker } from "../lib/service.ts"
import type { Incoming } from "./handler.ts"
import { type ForkParts, LiveCalls } from "./live-calls.ts"
import type { Match } from "./player.ts"
import type { Reading } from "./reading.ts"
import type { Exchange } from "./recorder.ts"

export class Fork {
  readonly #cursorEntry: TapeEntry
  readonly #prefix: ReadonlySet<TapeEntry>
  readonly #unserved: Set<TapeEntry>
  readonly #calls: LiveCalls
  /** For each live conversation, the id of the recorded request that began it. */
  readonly #recordedConversations = new Map<string, string>()
  readonly #mainConversations = new Set<string>()
  /** Set from the moment at which the agent reaches the cursor. False when the prefix was not whole. */
  #isLive?: Promise<boolean>

  constructor(
    private readonly parts: ForkParts,
    { entries }: Tape,
    private readonly cursor: Cursor,
  ) {
    this.#cursorEntry = entries[cursor.entry] as TapeEntry
    this.#prefix = new Set(entries.slice(0, cursor.entry).filter(({ housekeeping }) => !housekeeping))
    this.#unserved = new Set(this.#prefix)
    this.#calls = new LiveCalls(parts)
  }

  answer(exchange: Exchange, incoming: Incoming): void {
    const { recorder, playback, announce } = this.parts
    const reading = recorder.read(exchange)
    const match = playback.match(exchange.call, reading)
    const isTaped = match.entry
      ? match.entry.housekeeping || reading.retrieval || this.#prefix.has(match.entry)
      : reading.standIn
    if (isTaped) {
      if (match.entry) this.#unserved.delete(match.entry)
      this.#place(exchange, match)
      playback.answer(exchange, incoming.response, announce(exchange), match)
    } else if (match.entry || this.#isLive) void this.#goLive(exchange, incoming, match)
    else {
      exchange.served = { from: "refused", recorded: match.nearest?.id, miss: match.miss }
      this.#calls.refuse(exchange, incoming, `orca has no answer for this request: ${match.miss}`)
      if (reading.model && !reading.housekeeping) this.#tell(match.miss)
    }
  }

  /** Any request from the cursor on may be the first to come, since conversations race. They all wait for the prefix. */
  async #goLive(arrived: Exchange, incoming: Incoming, match: Match): Promise<void> {
    try {
      this.#isLive ??= this.#reachCursor()
      const isLive = await this.#isLive
      // Stamped anew, so that the trace has it after whatever was done at the cursor.
      const exchange = { ...this.parts.recorder.begin(arrived.call), reading: arrived.reading }
      if (!isLive) return this.#calls.refuse(exchange, incoming, "orca did not reach the fork's cursor.")
      const conversation = this.#place(exchange, match)
      const recorded = this.#recordedConversations.get(conversation)
      const isMain = this.#isMain(exchange.reading as Reading, conversation, recorded)
      const edits = this.cursor.edits.filter(
        (edit) => isMain && (edit.kind !== "say" || edit.conversation === recorded),
      )
      await this.#calls.send(exchange, incoming, { isMain, edits, recorded: match.entry?.id })
    } catch (cause) {
      this.#calls.refuse(arrived, incoming, `orca could not go on with the fork: ${messageOf(cause)}`)
    }
  }

  async #reachCursor(): Promise<boolean> {
    await this.parts.playback.runOutAt(this.#cursorEntry)
    const [skipped] = this.#unserved
    if (!skipped) return this.parts.steering.call("cursorReached")
    this.#tell(`the agent never made recorded request ${skipped.seq}.`)
    return false
  }

  #tell(miss: string): void {
    this.parts.steering.call("prefixMissed", { miss }).catch(() => {})
  }

  /** Returns the live conversation that the exchange is in. A retry of a first request begins the same one again. */
  #place({ reading, stamp }: Exchange, match: Match): string {
    const continued = reading?.model?.position.parent?.tag.conversation
    const opening = match.entry ?? match.spent
    if (!continued && opening) this.#recordedConversations.set(stamp.id, opening.id)
    return continued ?? stamp.id
  }

  /** An agent that falls back to another model in mid-conversation must not have that one judged in our model's name. */
  #isMain({ model, housekeeping }: Reading, conversation: string, recorded: string | undefined): boolean {
    if (!model || housekeeping) return false
    if (model.request.model === this.cursor.model || recorded === this.cursor.conversation)
      this.#mainConversations.add(conversation)
    return this.#mainConversations.has(conversation)
  }
}

/** Undefined unless the tape has a cursor. */
export function forkOf(
  parts: Omit<ForkParts, "reporter" | "steering">,
  tape: Tape | undefined,
  worker: Worker,
): Fork | undefined {
  if (!tape?.cursor) return undefined
  const steering = new BusClient<SteeringCalls>(busAddress(worker.launchDir, STEERING), worker.clock)
  return new Fork({ ...parts, reporter: worker.reporter, steering }, tape, tape.cursor)
}
