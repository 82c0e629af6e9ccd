// Answers calls from the tape.

import type { ServerResponse } from "node:http"
import type { Rename } from "../../spec/matching/renames.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import { hasPlaceholder, PLACEHOLDER } from "../../spec/placeholder.ts"
import type { Tape, TapeEntry, TapeResponse } from "../../spec/tape.ts"
import type { Worker } from "../lib/service.ts"
import { requestStop } from "../lib/stop-request.ts"
import type { Call } from "./exchange.ts"
import { Gate } from "./gate.ts"
import { piecesOf, sendPaced } from "./pacing.ts"
import { type Match, Player } from "./player.ts"
import { ProgressLog } from "./progress-log.ts"
import type { Reading } from "./reading.ts"
import type { Exchange, Recorder } from "./recorder.ts"
import { breakOff, errorBody, respondWithJson } from "./respond.ts"
import { retrievalGate } from "./retrieval-order.ts"

/** How long a response that the agent cut short in the recording stays open for it to do so again. */
const HANG_UP_WAIT_MS = { headless: 5000, typed: 60_000 }

interface Begun {
  readonly body: Buffer
  readonly sent: number
}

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
  readonly #retrievalGate: Gate
  readonly renames: Rename[]
  readonly progress: ProgressLog

  constructor(
    private readonly tape: Tape,
    private readonly rules: MatchRules,
    private readonly recorder: Recorder,
    private readonly worker: Pick<Worker, "reporter" | "launchDir">,
  ) {
    this.progress = new ProgressLog(tape.typed?.held)
    this.renames = [...tape.renames]
    this.#player = new Player(tape, rules)
    this.#retrievalGate = retrievalGate(tape)
    this.#gate = new Gate(tape, rules.settleMs ?? 0, (missing) =>
      worker.reporter.report("replay.note", {
        kind: "order-timeout",
        message: `Went on without waiting any longer for ${missing}.`,
      }),
    )
  }

  commandExited(command: string): Promise<void> {
    return this.#gate.exit(this.#player.renames.toRecorded(command))
  }

  commandDue(command: string): Promise<void> {
    return this.#gate.due(this.#player.renames.toRecorded(command))
  }

  /** Uses up the entry that it finds. */
  match(call: Call, reading: Reading): Match {
    return this.#player.match(call, reading)
  }

  /** Resolves when all that preceded this entry's request has happened again. Nothing is held back after that. */
  async runOutAt(entry: TapeEntry): Promise<void> {
    await this.#gate.request(entry)
    this.#gate.open()
    this.#retrievalGate.open()
  }

  /** In the form that stops this agent at once. */
  refuse(exchange: Exchange, response: ServerResponse, message: string): void {
    const { status, headers } = this.rules.refusal ?? { status: 400 }
    this.recorder.requested(exchange)
    respondWithJson(response, exchange.answer, status, errorBody(exchange.call, message), headers)
    this.recorder.answered(exchange)
  }

  /** Returns false when the call is to go to the live upstream. */
  answer(exchange: Exchange, response: ServerResponse, ready: Promise<void>, found?: Match): boolean {
    const reading = exchange.reading ?? this.recorder.read(exchange)
    const match = found ?? this.match(exchange.call, reading)
    if (reading.retrieval && (!match.entry || match.regroupedFrom)) this.#retrievalGate.open()
    const unbound = match.entry && this.#harmfulPlaceholder(match.entry)
    if (unbound) {
      const miss = `its answer would put ${unbound} in a real file or command, in place of a secret.`
      exchange.served = { from: "refused", recorded: match.entry?.id, miss }
      this.#gate.open()
      this.progress.steps.push({ step: "strayed", id: exchange.stamp.id })
      this.refuse(exchange, response, `orca replay stopped at this request: ${miss}`)
      return true
    }
    if (match.entry) {
      exchange.served = {
        from: "tape",
        recorded: match.entry.id,
        by: match.entry.by,
        regroupedFrom: match.regroupedFrom,
      }
      exchange.lineage = match.entry.lineage
      this.recorder.requested(exchange)
      this.renames.push(...match.learned)
      for (const [recorded, live] of match.learned) {
        const message = hasPlaceholder(recorded) ? `${recorded} has its value again.` : `${recorded} is now ${live}.`
        this.worker.reporter.report("replay.note", { kind: "rebound", message }, { causes: [exchange.stamp.id] })
      }
      void this.#play(exchange, match.entry, response, ready)
      return true
    }
    const from = reading.standIn ? "stand-in" : this.tape.onMiss === "live" ? "live" : "refused"
    exchange.served = reading.standIn ? { from } : { from, recorded: match.nearest?.id, miss: match.miss }
    if (!reading.housekeeping) this.#gate.open()
    if (!reading.housekeeping) this.progress.steps.push({ step: "strayed", id: exchange.stamp.id })
    if (from === "refused") this.refuse(exchange, response, `orca replay has no answer for this request: ${match.miss}`)
    else this.recorder.requested(exchange)
    if (reading.standIn) {
      respondWithJson(response, exchange.answer, 200, reading.standIn)
      this.recorder.answered(exchange)
    }
    return from !== "live"
  }

  #harmfulPlaceholder(entry: TapeEntry): string | undefined {
    if (!this.tape.mustBind?.length) return undefined
    const body = this.#player.bodyOf(entry)
    return this.tape.mustBind.find((name) => body.includes(name))
  }

  async #play(exchange: Exchange, entry: TapeEntry, response: ServerResponse, ready: Promise<void>): Promise<void> {
    // What a typist changes while it holds the answer has to come after the request's snapshot.
    if (this.tape.typed) await ready.then(() => this.progress.asked(entry.id))
    const isLast = this.tape.stopAt?.includes(entry.id)
    const paced = this.tape.speed && !isLast ? this.#beginPaced(entry, response, ready, this.tape.speed) : undefined
    const gate = exchange.reading?.retrieval ? this.#retrievalGate : this.#gate
    await Promise.all([gate.request(entry, paced), ready])
    if (isLast) requestStop(this.worker.launchDir)
    else this.#serve(exchange, entry, response, await paced)
  }

  /** Streams a response up to its last piece, which waits its turn. Returns the whole body, and how much has gone. */
  async #beginPaced(entry: TapeEntry, response: ServerResponse, ready: Promise<void>, speed: number): Promise<Begun> {
    const since = performance.now()
    await ready
    const body = this.#player.bodyOf(entry)
    const sent = await sendPaced(piecesOf(body, entry.response.timing, speed), since, (bytes) => {
      if (!response.headersSent) response.writeHead(entry.response.status, replayedHeaders(entry.response))
      response.write(bytes)
    })
    return { body, sent }
  }

  #serve(exchange: Exchange, entry: TapeEntry, response: ServerResponse, begun?: Begun): void {
    const { answer } = exchange
    const { status, ending } = entry.response
    const body = begun?.body ?? this.#player.bodyOf(entry)
    answer.status = status
    answer.headers = replayedHeaders(entry.response)
    answer.ending = response.destroyed ? "client-closed" : ending
    answer.add(body)
    if (status > 0 && !response.headersSent)
      response.writeHead(status, { ...answer.headers, ...(ending === "complete" && { "content-length": body.length }) })
    const rest = body.subarray(begun?.sent)
    if (ending === "complete") response.end(rest)
    else {
      if (status > 0) response.write(rest)
      if (ending === "upstream-failed") breakOff(response)
      else setTimeout(() => response.destroy(), HANG_UP_WAIT_MS[this.tape.typed ? "typed" : "headless"])
    }
    this.progress.steps.push({ step: "answered", id: entry.id })
    this.recorder.answered(exchange)
    if (body.includes("[REDACTED:")) this.#noteUnbound(exchange, body)
    // No model thinks in a replay, so the quiet moment is now, while the agent reads the response.
    setImmediate(() => this.recorder.flush())
  }

  #noteUnbound({ stamp }: Exchange, body: Buffer): void {
    for (const name of new Set(body.toString().match(PLACEHOLDER))) {
      const message = `The response holds ${name}, and the agent sent no value to put in its place.`
      this.worker.reporter.report("replay.note", { kind: "unbound", message }, { causes: [stamp.id] })
    }
  }
}
