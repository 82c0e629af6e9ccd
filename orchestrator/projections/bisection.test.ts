import { expect, test } from "vitest"
import { findTurningPoint, mostChecks } from "./bisection.ts"

test("the search finds every turning point within the checks that it promises", () => {
  for (let count = 2; count <= 70; count++) {
    for (let turning = 1; turning < count; turning++) {
      const search = findTurningPoint(count)
      let [next, checks] = [search.next(), 2]
      for (; !next.done; checks++) next = search.next(next.value >= turning)
      expect([next.value, checks <= mostChecks(count)]).toEqual([turning, true])
    }
  }
  expect(mostChecks(65)).toBe(8)
})
