const WINDOW_MS = 60_000

/** Counts each caller's requests in the current minute. All counts are dropped together, so none can pile up. */
export class RateLimit {
  readonly #counts = new Map<string, number>()
  #endsAt = 0

  constructor(private readonly perMinute: number) {}

  /** Counts a request. Returns the seconds that the caller must wait, or 0 if it may go ahead. */
  take(caller: string, now: number): number {
    if (now >= this.#endsAt) {
      this.#counts.clear()
      this.#endsAt = now + WINDOW_MS
    }
    const count = (this.#counts.get(caller) ?? 0) + 1
    this.#counts.set(caller, count)
    return count > this.perMinute ? Math.ceil((this.#endsAt - now) / 1000) : 0
  }
}
