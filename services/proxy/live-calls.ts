// The calls of a fork's live part. The orchestrator admits each one, says where it goes, and hears how it went.
import type { ModelResponse } from "../../spec/conversation.ts"
import { messageOf } from "../../spec/errors.ts"
import type { ForkEdit, Rerouted } from "../../spec/fork.ts"
import type { LiveOutcome, SteeringCalls } from "../../spec/live.ts"
import type { BusClient } from "../lib/bus/client.ts"
import type { Reporter } from "../lib/bus/reporter.ts"
import { forwardExchange, type Incoming, type ProxyParts } from "./handler.ts"
import { originPool } from "./origins.ts"
import type { Playback } from "./playback.ts"
import type { Exchange } from "./recorder.ts"
import { Rerouting } from "./reroute.ts"

export interface ForkParts extends ProxyParts {
  readonly playback: Playback
  readonly reporter: Reporter
  readonly steering: BusClient<SteeringCalls>
}

export interface Placement {
  readonly isMain: boolean
  readonly edits: readonly ForkEdit[]
  /** The id of the recorded request that it repeats. */
  readonly recorded?: string
}

export class LiveCalls {
  readonly #upstreamAt = originPool()

  constructor(private readonly parts: ForkParts) {}

  refuse(exchange: Exchange, { response }: Incoming, message: string): void {
    exchange.served ??= { from: "refused" }
    this.parts.playback.refuse(exchange, response, message)
  }

  async send(exchange: Exchange, incoming: Incoming, { isMain, edits, recorded }: Placement): Promise<void> {
    const { recorder, announce, steering } = this.parts
    const reading = exchange.reading?.model
    const model = reading && { name: reading.request.model, dialect: reading.dialect.name }
    const admission = await steering.call("admit", { route: incoming.route, model, isMain })
    // Stamped after the stop that it may stem from.
    if (admission.refusal)
      return this.refuse({ ...exchange, stamp: this.parts.reporter.stamp() }, incoming, admission.refusal)

    const target = admission.target ?? { kind: "agent", model: model?.name ?? "" }
    const upstream = target.kind === "server" ? await this.#upstreamAt(target.url) : incoming.upstream
    const dialect = target.kind === "server" ? target.dialect : (model?.dialect ?? "")
    const by: Rerouted = { model: target.model, dialect, origin: upstream.origin, isMain }
    let rerouting: Rerouting | undefined
    try {
      rerouting = reading && Rerouting.of(exchange.call, reading, target, edits)
    } catch (cause) {
      const error = `orca cannot put this request to ${target.model}: ${messageOf(cause)}`
      this.#tell({ ...by, status: 400, error, isHopeless: true })
      return this.refuse(exchange, incoming, error)
    }
    exchange.served = { from: "live", recorded, by: reading && { ...by, dropped: rerouting?.droppedFromRequest } }
    exchange.amend = (response) => this.#heard(exchange, by, response, rerouting)
    const ready = announce(exchange)
    recorder.requested(exchange)
    const changes = { outgoing: rerouting?.outgoing, convert: rerouting?.convert }
    forwardExchange(this.parts, { ...incoming, upstream, ...changes }, exchange, ready)
  }

  #heard({ answer, stamp }: Exchange, by: Rerouted, response: ModelResponse, rerouting?: Rerouting): ModelResponse {
    const { status, failure, wasUnreachable } = answer
    const usage = rerouting ? rerouting.usage() : response.usage
    const error = failure ?? response.error?.message ?? (status >= 400 ? "an error with no message" : undefined)
    this.#tell({ ...by, status, usage, error, isHopeless: wasUnreachable })
    const dropped = rerouting?.droppedFromResponse ?? []
    if (dropped.length > 0) this.parts.reporter.report("fork.dropped", { dropped }, { causes: [stamp.id] })
    return { ...response, usage }
  }

  #tell(outcome: LiveOutcome): void {
    this.parts.steering.call("answered", outcome).catch(() => {})
  }
}
