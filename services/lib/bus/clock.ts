export const monotonicMicros = (): number => Number(process.hrtime.bigint() / 1000n)

/**
 * A Lamport clock that never falls behind the machine's monotonic time. Much causality passes through the agent and
 * not over the bus, and only real time can order that.
 */
export class Clock {
  #last = 0

  constructor(
    public origin: number,
    private readonly micros: () => number = monotonicMicros,
  ) {}

  tick(): number {
    this.#last = Math.max(this.#last + 1, this.micros() - this.origin)
    return this.#last
  }

  witness(remote: number): void {
    this.#last = Math.max(this.#last, remote)
  }
}
