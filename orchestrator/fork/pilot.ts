// Answers the proxy while a fork runs: it readies the workspace at the cursor, routes each call, and keeps the limits.

import type { Reporter } from "../../services/lib/bus/reporter.ts"
import type { Handlers } from "../../services/lib/bus/server.ts"
import { messageOf } from "../../spec/errors.ts"
import type { EventData } from "../../spec/events.ts"
import type { ForkInfo } from "../../spec/fork.ts"
import type { Admission, LiveCall, LiveOutcome, SteeringCalls, Target } from "../../spec/live.ts"
import type { Prices } from "../models/prices.ts"
import {
  afterOutcome,
  type ForkLimits,
  limitReached,
  NOTHING_SPENT,
  providerGivenUp,
  type Spending,
  type Stop,
} from "./limits.ts"
import { admitSideCall, type RoutingFacts } from "./routing.ts"

export interface Flight {
  readonly target: Target
  readonly info: ForkInfo
  readonly facts: RoutingFacts
  readonly limits: ForkLimits
  readonly prices: Prices
  readonly reporter: Reporter
  /** A person is at the terminal, and decides when to give up on a provider. */
  readonly isAttended: boolean
  /** Sets the workspace to the checkpoint and opens the network. */
  goLive(): Promise<EventData<"fork.live">>
  endAgent(): void
  onSpending(spending: Spending): void
}

export class Pilot implements Handlers<SteeringCalls> {
  #spending = NOTHING_SPENT
  #stop?: Stop
  #hasLanded = false
  #live?: Promise<boolean>
  #timer?: NodeJS.Timeout

  constructor(private readonly flight: Flight) {}

  /** The fork reached its cursor, and nothing but the model is to blame for what came after. */
  async isWorthVerifying(): Promise<boolean> {
    return (await this.#live) === true && this.#stop?.reason !== "provider" && this.#spending.turns > 0
  }

  cursorReached(): Promise<boolean> {
    this.#live ??= this.#goLive()
    return this.#live
  }

  prefixMissed({ miss }: { miss: string }): void {
    this.#end({ reason: "prefix", message: `The prefix did not reproduce: ${miss}` })
  }

  admit(call: LiveCall): Admission {
    const limit = call.isMain ? limitReached(this.#spending, this.flight.limits) : undefined
    if (limit) this.#end(limit)
    if (this.#stop) return { refusal: `orca has stopped this fork. ${this.#stop.message}` }
    if (!call.isMain) return admitSideCall(call, this.flight.facts)
    this.#spending = { ...this.#spending, turns: this.#spending.turns + 1 }
    return { target: this.flight.target }
  }

  answered(outcome: LiveOutcome): void {
    const quoted = outcome.isMain ? this.flight.info.price : undefined
    const cost = outcome.usage ? this.flight.prices.cost({ ...outcome, quoted }, outcome.usage) : null
    this.#spending = afterOutcome(this.#spending, outcome, cost)
    if (!this.#hasLanded) this.flight.onSpending(this.#spending)
    const stop = this.flight.isAttended ? undefined : providerGivenUp(this.#spending, outcome)
    if (stop) this.#end(stop)
  }

  /** The agent has exited, so there is nothing left to stop. */
  land(): void {
    this.#hasLanded = true
    clearTimeout(this.#timer)
  }

  async #goLive(): Promise<boolean> {
    const { reporter, limits, goLive, onSpending } = this.flight
    if (this.#stop) return false
    try {
      reporter.report("fork.live", await goLive())
    } catch (cause) {
      this.#end({ reason: "workspace", message: `The files could not be set to the checkpoint: ${messageOf(cause)}` })
      return false
    }
    const { timeoutMs } = limits
    const timeout: Stop = { reason: "timeout", message: `It reached --timeout ${(timeoutMs ?? 0) / 1000}s.` }
    if (timeoutMs && !this.#hasLanded) this.#timer = setTimeout(() => this.#end(timeout), timeoutMs)
    onSpending(this.#spending)
    return true
  }

  #end(stop: Stop): void {
    if (this.#stop) return
    this.#stop = stop
    this.flight.reporter.report("fork.stop", stop)
    this.flight.endAgent()
  }
}
