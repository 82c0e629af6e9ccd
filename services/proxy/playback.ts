// Answers calls from the tape.
import type { ServerResponse } from "node:http"
import type { MatchRules } from "../../spec/matching/rules.ts"
import { hasPlaceholder, PLACEHOLDER } from "../../spec/placeholder.ts"
import type { Tape, TapeEntry, TapeResponse } from "../../spec/tape.ts"
import type { Reporter } from "../lib/bus/reporter.ts"
import { Gate } from "./gate.ts"
import { Player } from "./player.ts"
import type { Exchange, Recorder } from "./recorder.ts"
import { breakOff, errorBody, respondWithJson } from "./respond.ts"

/** How long a response that the agent cut short in the recording stays open for it to do so again. */
const HANG_UP_WAIT_MS = 5000

function replayedHeaders({ headers, status }: TapeResponse): Record<string, string> {
  const kept = Object.entries(headers).filter(
    ([name, value]) => !/^(content-(length|encoding)|retry-after.*)$/.test(name) && /^[\t\x20-\x7e]*$/.test(value),
  )
  // The recorded retry is on the tape already, so there is nothing to wait for.
  const noBackOff =
    status === 408 || status === 429 || status >= 500 ? { "retry-after": "0", "retry-after-ms": "1" } : {}
  return Object.assign(Object.fromEntries(kept), noBackOff)
}

export class Playback {
  readonly #player: Player
  readonly #gate: Gate

  constructor(
    private readonly tape: Tape,
    private readonly rules: MatchRules,
    private readonly recorder: Recorder,
    private readonly reporter: Reporter,
  ) {
    this.#player = new Player(tape, rules)
    this.#gate = new Gate(tape, rules.settleMs ?? 0, (missing) =>
      reporter.report("replay.note", {
        kind: "order-timeout",
        message: `Went on without waiting any longer for ${missing}.`,
      }),
    )
  }

  commandExited(command: string): Promise<void> {
    return this.#gate.exit(this.#player.renames.toRecorded(command))
  }

  /** Returns false when the call is to go to the live upstream. */
  answer(exchange: Exchange, response: ServerResponse, ready: Promise<void>): boolean {
    const reading = this.recorder.read(exchange)
    const match = this.#player.match(exchange.call, reading)
    if (match.entry) {
      exchange.served = { from: "tape", recorded: match.entry.id }
      exchange.lineage = match.entry.lineage
      this.recorder.requested(exchange)
      for (const [recorded, live] of match.learned) {
        const message = hasPlaceholder(recorded) ? `${recorded} has its value again.` : `${recorded} is now ${live}.`
        this.reporter.report("replay.note", { kind: "rebound", message }, { causes: [exchange.stamp.id] })
      }
      void Promise.all([this.#gate.request(match.entry), ready]).then(() =>
        this.#serve(exchange, match.entry, response),
      )
      return true
    }
    const from = reading.standIn ? "stand-in" : this.tape.onMiss === "live" ? "live" : "refused"
    exchange.served = reading.standIn ? { from } : { from, recorded: match.nearest?.id, miss: match.miss }
    this.recorder.requested(exchange)
    if (!reading.housekeeping) this.#gate.open()
    if (from === "live") return false
    const { status, headers } = reading.standIn ? { status: 200, headers: {} } : (this.rules.refusal ?? { status: 400 })
    const body =
      reading.standIn ?? errorBody(exchange.call, `orca replay has no answer for this request: ${match.miss}`)
    respondWithJson(response, exchange.answer, status, body, headers)
    this.recorder.answered(exchange)
    return true
  }

  #serve(exchange: Exchange, entry: TapeEntry, response: ServerResponse): void {
    const { answer } = exchange
    const { status, ending } = entry.response
    const body = this.#player.bodyOf(entry)
    answer.status = status
    answer.headers = replayedHeaders(entry.response)
    answer.ending = response.destroyed ? "client-closed" : ending
    answer.add(body)
    if (ending === "complete")
      response.writeHead(status, { ...answer.headers, "content-length": body.length }).end(body)
    else {
      if (status > 0) response.writeHead(status, answer.headers).write(body)
      if (ending === "upstream-failed") breakOff(response)
      else setTimeout(() => response.destroy(), HANG_UP_WAIT_MS)
    }
    this.recorder.answered(exchange)
    if (body.includes("[REDACTED:")) this.#noteUnbound(exchange, body)
  }

  #noteUnbound({ stamp }: Exchange, body: Buffer): void {
    for (const name of new Set(body.toString().match(PLACEHOLDER))) {
      const message = `The response holds ${name}, and the agent sent no value to put in its place.`
      this.reporter.report("replay.note", { kind: "unbound", message }, { causes: [stamp.id] })
    }
  }
}
