import type { StoredEvent } from "../../spec/events.ts"

/** Follows a log line by line. Clocks may step back, for an event that reached the writer late; numbers may not. */
export class OrderCheck {
  count = 0
  #expected = 0
  readonly #ids = new Set<string>()

  /** What is wrong with this event coming next, if anything. */
  next({ seq, id }: StoredEvent): string | undefined {
    const expected = this.#expected
    const isRepeat = this.#ids.has(id)
    this.count++
    this.#expected = seq + 1
    this.#ids.add(id)
    if (seq !== expected) return `Event ${seq} stands where event ${expected} should.`
    return isRepeat ? `Event ${seq} repeats the id ${id}.` : undefined
  }
}
