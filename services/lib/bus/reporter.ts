import type { WriterCalls } from "../../../spec/bus.ts"
import type { EventData, EventType, ReportedEvent } from "../../../spec/events.ts"
import { LIMITS } from "../../../spec/limits.ts"
import { problemWithNesting, TOO_DEEP, withinNesting } from "../../../spec/nesting.ts"
import type { BusClient } from "./client.ts"
import type { Clock } from "./clock.ts"

/** Past this, a source that can wait does. */
const HIGH_WATER_BYTES = 8 * 1024 * 1024

/** An event's identity and moment, taken when it happens. Its data can be worked out later, off the hot path. */
export type Stamp = Pick<ReportedEvent, "id" | "clock" | "time">

export interface ReportOptions {
  readonly stamp?: Stamp
  readonly causes?: readonly (string | undefined)[]
}

function roughSize(value: unknown): number {
  if (typeof value === "string") return value.length
  if (typeof value !== "object" || value === null) return 8
  return Object.values(value).reduce((size: number, item) => size + roughSize(item), 0)
}

/** Sends one layer's events to the writer, and keeps them until they are on disk. */
export class Reporter {
  readonly #unacknowledged = new Set<Promise<void>>()
  #batch: ReportedEvent[] = []
  #backlogBytes = 0
  #count = 0
  #hasGivenUp = false

  constructor(
    private readonly layer: string,
    private readonly restarts: number,
    private readonly clock: Clock,
    private readonly writer: BusClient<WriterCalls>,
  ) {}

  /** `at` makes it simultaneous with another event, and the order of reporting then decides. */
  stamp(at?: Stamp): Stamp {
    const id = `${this.layer}${this.restarts === 0 ? "" : `.${this.restarts}`}-${++this.#count}`
    return { id, clock: at?.clock ?? this.clock.tick(), time: at?.time ?? new Date().toISOString() }
  }

  report<Type extends EventType>(type: Type, data: EventData<Type>, options?: ReportOptions): string {
    return this.reportAny(type, data, options)
  }

  /** For a type that the trace format does not define. Returns the event's id. */
  reportAny(
    type: string,
    data: ReportedEvent["data"],
    { stamp = this.stamp(), causes = [] }: ReportOptions = {},
  ): string {
    if (this.#hasGivenUp) return stamp.id
    // The agent must not wait for a stuck writer, and later events build on earlier ones, so the layer ends here.
    if (this.#backlogBytes > LIMITS.backlogBytes) {
      this.#hasGivenUp = true
      type = "gap"
      data = {
        reason: "backlog",
        message: `The writer fell too far behind, so ${this.layer} stopped here.`,
        lost: true,
      }
    }
    if (problemWithNesting(data)) {
      data = withinNesting(data) as typeof data
      const message = `Part of a ${type} event was left out: ${TOO_DEEP}`
      this.report("gap", { reason: "nesting", message }, { causes: [stamp.id] })
    }
    const known = causes.filter((cause) => cause !== undefined)
    const event = { ...stamp, layer: this.layer, type, ...(known.length > 0 && { causes: known }), data }
    if (this.#batch.push(event) === 1) setImmediate(() => this.#send(false))
    return stamp.id
  }

  /** Back-pressure: resolves when the writer has room. */
  async room(): Promise<void> {
    this.#send(false)
    while (this.#backlogBytes > HIGH_WATER_BYTES) await Promise.race(this.#unacknowledged)
  }

  /** Resolves when everything reported so far is on disk. */
  async drain(): Promise<void> {
    this.#send(this.#batch.length > 0 || this.#unacknowledged.size > 0)
    await Promise.all(this.#unacknowledged)
  }

  #send(now: boolean): void {
    const events = this.#batch
    if (events.length === 0 && !now) return
    this.#batch = []
    const bytes = roughSize(events)
    this.#backlogBytes += bytes
    const stored: Promise<void> = this.writer
      .call("append", { events, now })
      .catch(() => {
        this.#hasGivenUp = true
      })
      .finally(() => {
        this.#backlogBytes -= bytes
        this.#unacknowledged.delete(stored)
      })
    this.#unacknowledged.add(stored)
  }
}
