import { expect, test } from "vitest"
import { differencesOf, fisherExact, passInterval, scoresOf } from "./statistics.ts"

const trials = (model, verdicts) =>
  [...verdicts].map((letter) => ({ model, cost: 1, verdict: { p: "pass", f: "fail", e: "error" }[letter] }))

test("the interval is Wilson's", () => {
  expect(passInterval({ passes: 8, fails: 2 })).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)])
  expect(passInterval({ passes: 3, fails: 0 })).toEqual([expect.closeTo(0.4385, 4), 1])
  expect(passInterval({ passes: 0, fails: 0 })).toBeNull()
})

test("Fisher's test gives the textbook values", () => {
  expect(fisherExact({ passes: 3, fails: 1 }, { passes: 1, fails: 3 })).toBeCloseTo(34 / 70, 9)
  expect(fisherExact({ passes: 1, fails: 9 }, { passes: 11, fails: 3 })).toBeCloseTo(0.002759, 6)
  expect(fisherExact({ passes: 500, fails: 500 }, { passes: 500, fails: 500 })).toBeCloseTo(1, 6)
})

test("errors count for nothing, and more pairs need more evidence", () => {
  const [good, bad] = [trials("good", "ppppe"), trials("bad", "ffff")]
  expect(scoresOf(good)).toMatchObject([{ passes: 4, fails: 0, errors: 1, cost: 5 }])
  expect(differencesOf(scoresOf([...bad, ...good, ...trials("down", "ee")]))).toEqual([
    { better: "good", worse: "bad", p: expect.closeTo(2 / 70, 9), couldBeChance: false },
  ])
  const [strongest] = differencesOf(scoresOf([...good, ...bad, ...trials("middling", "ppff")]))
  expect(strongest).toMatchObject({ better: "good", worse: "bad", couldBeChance: true })
})
