import type { ModelResponse } from "../../spec/conversation.ts"
import { messageOf } from "../../spec/errors.ts"
import type { Served } from "../../spec/events.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import type { Reporter, Stamp } from "../lib/bus/reporter.ts"
import { reportLostBody, reportModelResponse, reportRequest, responseData } from "./events.ts"
import { Answer, type Call } from "./exchange.ts"
import { CallReader, decodeBody, type Reading } from "./reading.ts"

/** Work waits this long for a quiet moment: the time that the model takes to think. */
const DEFER_MS = 8

/** One request and its response, on their way into the trace. */
export interface Exchange {
  readonly stamp: Stamp
  readonly call: Call
  readonly answer: Answer
  reading?: Reading
  served?: Served
  /** The tape's name for the conversation after this response. */
  lineage?: string
  /** Sees a model's response once, and returns what is to be reported of it. */
  amend?: (response: ModelResponse) => ModelResponse
}

/** Reads and reports exchanges in the order they happened, but never while the agent is waiting for bytes. */
export class Recorder {
  readonly #reader: CallReader
  readonly #open = new Set<Exchange>()
  readonly #deferred: (() => void)[] = []
  #timer?: NodeJS.Timeout

  constructor(
    private readonly reporter: Reporter,
    rules: MatchRules,
    /** A replay's own run leaves the bodies that the tape served to its parent. */
    private readonly keepsServedBodies: boolean,
  ) {
    this.#reader = new CallReader(rules, () => this.#reportFinishedStreams())
  }

  /** The request has arrived in full. */
  begin(call: Call, answer: Answer = new Answer()): Exchange {
    return { stamp: this.reporter.stamp(), call, answer }
  }

  read(exchange: Exchange): Reading {
    this.flush()
    exchange.reading = this.#reader.read(exchange.call)
    return exchange.reading
  }

  requested(exchange: Exchange): void {
    this.#defer(() => {
      exchange.reading ??= this.#reader.read(exchange.call)
      reportRequest(this.reporter, exchange.stamp, exchange.call, exchange.reading, exchange.served)
      this.#open.add(exchange)
    })
  }

  answered(exchange: Exchange): void {
    exchange.answer.end ??= this.#endOf(exchange)
    if (exchange.reading) exchange.call.body.release()
    this.#defer(() => this.#reportResponse(exchange, false))
  }

  /** Does the deferred work now. */
  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (let work = this.#deferred.shift(); work; work = this.#deferred.shift()) {
      try {
        work()
      } catch (cause) {
        const message = `An exchange passed through but was not recorded: ${messageOf(cause)}`
        this.reporter.report("gap", { reason: "exchange", message, lost: true })
      }
    }
  }

  /** The agent has gone, so whatever it was still waiting for ends here. */
  close(): void {
    this.flush()
    for (const exchange of this.#open) {
      exchange.answer.ending = "client-closed"
      this.answered(exchange)
    }
    this.flush()
  }

  #defer(work: () => void): void {
    this.#deferred.push(work)
    this.#timer ??= setTimeout(() => this.flush(), DEFER_MS)
  }

  #endOf({ answer }: Exchange, before?: Stamp): NonNullable<Answer["end"]> {
    return { stamp: this.reporter.stamp(before), durationMs: Math.round(performance.now() - answer.startedAt) }
  }

  /** An agent can send its next request on the last frame of a stream, before the stream has closed. */
  #reportFinishedStreams(): void {
    for (const exchange of this.#open) if (exchange.answer.body.size > 0) this.#reportResponse(exchange, true)
  }

  #reportResponse(exchange: Exchange, onlyIfWhole: boolean): void {
    if (!this.#open.has(exchange)) return
    const { answer, stamp: request } = exchange
    const model = exchange.reading?.model
    const { bytes, problem } = decodeBody(answer.body, answer.headers["content-encoding"])
    const response = model?.dialect.readResponse(bytes.toString(), model.request)
    if (onlyIfWhole && !response?.complete) return
    this.#open.delete(exchange)
    const lastChunkMs = answer.timing.reduce((sum, [ms]) => sum + ms, 0)
    const { stamp, durationMs } =
      answer.end ?? this.#endOf(exchange, { ...request, clock: request.clock + lastChunkMs * 1000 })
    const keep = this.keepsServedBodies || exchange.served?.from !== "tape"
    const data = responseData(answer, durationMs, keep ? bytes : undefined)
    if (model && response) {
      const calls = reportModelResponse(this.reporter, stamp, request.id, data, exchange.amend?.(response) ?? response)
      const { system, tools, params } = model.request
      const conversation = model.position.parent?.tag.conversation ?? request.id
      const ids = { requestId: request.id, responseId: stamp.id, conversation }
      this.#reader.remember(
        { ...ids, setup: { system, tools, params }, calls, lineage: exchange.lineage },
        model,
        response,
      )
    } else {
      this.reporter.report("http.response", data, { stamp, causes: [request.id] })
      if (exchange.reading) this.#reader.rememberIfWarmUp(exchange.reading, bytes)
    }
    reportLostBody(this.reporter, stamp, problem)
  }
}
