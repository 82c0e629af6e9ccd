import type { ReportedEvent } from "../../spec/events.ts"

/**
 * How long an event waits for earlier ones from other layers. All clocks follow the same monotonic time, so waiting
 * does what heartbeats would, and idle workers stay asleep.
 */
export const HOLD_BACK_MICROS = 50_000

/** Puts events from all layers in clock order, and drops repeats. */
export class HoldBack {
  #held: ReportedEvent[] = []

  constructor(private readonly seen: Set<string> = new Set()) {}

  add(event: ReportedEvent): void {
    if (this.seen.has(event.id)) return
    this.seen.add(event.id)
    this.#held.push(event)
  }

  /** The events up to that clock. One that came too late for its place is released with the next. */
  release(upTo: number): ReportedEvent[] {
    const due = this.#held.filter((event) => event.clock <= upTo)
    this.#held = this.#held.filter((event) => event.clock > upTo)
    return due.sort((a, b) => a.clock - b.clock)
  }
}
