import { busAddress } from "../../services/lib/bus/address.ts"
import { BusClient } from "../../services/lib/bus/client.ts"
import { Clock, monotonicMicros } from "../../services/lib/bus/clock.ts"
import type { ProxyCalls } from "../../spec/bus.ts"

/** How far a replay has come through its recording, as the proxy tells it. */
export class Progress {
  /** Ids of recorded requests. */
  readonly asked = new Set<string>()
  readonly answered = new Set<string>()
  /** Ids of recorded commands. */
  readonly began = new Set<string>()
  /** A request that matters was not in the recording. */
  hasStrayed = false
  #movedAt = performance.now()
  #seen = 0
  readonly #proxy: BusClient<ProxyCalls>

  constructor(launchDir: string) {
    this.#proxy = new BusClient(busAddress(launchDir, "proxy"), new Clock(monotonicMicros()))
  }

  get stillMs(): number {
    return performance.now() - this.#movedAt
  }

  async refresh(): Promise<void> {
    for (const { step, id } of await this.#proxy.call("progress", { from: this.#seen })) {
      this.#seen++
      this.#movedAt = performance.now()
      if (step === "strayed") this.hasStrayed = true
      else this[step].add(id)
    }
  }

  release(id: string): Promise<void> {
    return this.#proxy.call("release", { id })
  }

  close(): void {
    this.#proxy.close()
  }
}
