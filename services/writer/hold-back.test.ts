import fc from "fast-check"
import { expect, test } from "vitest"
import { Clock } from "../lib/bus/clock.ts"
import { HOLD_BACK_MICROS, HoldBack } from "./hold-back.ts"

const SEEDED = { seed: 2, numRuns: 300 }

/** Each event reaches the writer once for each of its delays. */
function written(events) {
  const queue = new HoldBack()
  const arrivals = events.flatMap(({ clock, delays }, id) =>
    delays.map((delay) => ({ id: `${id}`, clock, at: clock + delay })),
  )
  const early = arrivals
    .sort((a, b) => a.at - b.at)
    .flatMap((event) => {
      queue.add(event)
      return queue.release(event.at - HOLD_BACK_MICROS)
    })
  return [...early, ...queue.release(Infinity)]
}

const delayedBy = (most) =>
  fc.array(fc.record({ clock: fc.nat(300_000), delays: fc.array(fc.nat(most), { minLength: 1, maxLength: 3 }) }), {
    size: "medium",
  })

test("events that arrive within the window are written in clock order", () => {
  fc.assert(
    fc.property(delayedBy(HOLD_BACK_MICROS - 1), (events) => {
      expect(written(events).map(({ clock }) => clock)).toEqual(events.map(({ clock }) => clock).sort((a, b) => a - b))
    }),
    SEEDED,
  )
})

test("however late or often an event arrives, it is written exactly once", () => {
  fc.assert(
    fc.property(delayedBy(10 * HOLD_BACK_MICROS), (events) => {
      expect(
        written(events)
          .map(({ id }) => Number(id))
          .sort((a, b) => a - b),
      ).toEqual([...events.keys()])
    }),
    SEEDED,
  )
})

test("a tick comes after every earlier tick and all that was witnessed, and never before the machine's time", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(1000), fc.nat(5000))), (steps) => {
      let [now, last] = [0, 0]
      const clock = new Clock(0, () => now)
      return steps.every(([elapsed, remote]) => {
        now += elapsed
        clock.witness(remote)
        const before = last
        last = clock.tick()
        return last > before && last > remote && last >= now
      })
    }),
    SEEDED,
  )
})
