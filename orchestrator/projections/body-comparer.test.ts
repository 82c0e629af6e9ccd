import fc from "fast-check"
import { expect, onTestFinished, test, vi } from "vitest"
import { RequestBodies } from "../../spec/wire/bodies.ts"
import { BodyComparer } from "./body-comparer.ts"

/** A step is a new segment, or three numbers that pick a stretch of an earlier body. */
function requestsOf(prefix, bodies) {
  const lengths = []
  return bodies.map((steps, seq) => {
    const body = steps.flatMap((step) => {
      if (typeof step === "string") return [step]
      const owner = step[0] % seq
      const first = step[1] % lengths[owner]
      return lengths[owner] ? [[`${prefix}${owner}`, first, 1 + (step[2] % (lengths[owner] - first))]] : []
    })
    lengths.push(body.reduce((sum, part) => sum + (typeof part === "string" ? 1 : part[2]), 0))
    return { id: `${prefix}${seq}`, seq, type: "model.request", data: { bytes: 0, wire: { body } } }
  })
}

test("it agrees with comparing the rebuilt bodies", () => {
  const step = fc.oneof(fc.constantFrom("a", "b"), fc.tuple(fc.nat(9), fc.nat(3), fc.nat(9)))
  const twins = fc.oneof({ weight: 6, arbitrary: step.map((same) => [same, same]) }, fc.tuple(step, step))
  const agrees = (bodies) => {
    const side = (index) => bodies.map((steps) => steps.map((both) => both[index]))
    const [recorded, live] = [requestsOf("r", side(0)), requestsOf("l", side(1))]
    const comparer = new BodyComparer(recorded, live)
    const textOf = (requests, index) => new RequestBodies(requests).text(requests[index])
    expect(recorded.map((request, index) => comparer.areSame(request, live[index]))).toEqual(
      recorded.map((_, index) => textOf(recorded, index) === textOf(live, index)),
    )
  }
  fc.assert(fc.property(fc.array(fc.array(twins, { maxLength: 4 }), { maxLength: 8 }), agrees), { numRuns: 2000 })
})

test.each([
  ["the same", "[REDACTED:custom:11111111]", true],
  ["another", "something else", false],
])("a conversation with %s opening is never rebuilt", (_, opening, isSame) => {
  const turns = Array.from({ length: 20 }, (_, turn) => [[turn, 0, turn], `turn ${turn}`])
  const recorded = requestsOf("r", [["[REDACTED:custom:22222222]"], ...turns])
  const live = requestsOf("l", [[opening], ...turns])
  const rebuilding = vi.spyOn(RequestBodies.prototype, "segments")
  onTestFinished(() => rebuilding.mockRestore())
  const comparer = new BodyComparer(recorded, live)
  expect(recorded.map((request, index) => comparer.areSame(request, live[index]))).toEqual(Array(21).fill(isSame))
  expect(rebuilding).not.toHaveBeenCalled()
})
