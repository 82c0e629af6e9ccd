import { expect, test } from "vitest"
import { piecesOf } from "./pacing.ts"

test("pieces keep their recorded times at a speed, and add up to a body of another length", () => {
  const timing = [
    [100, 2],
    [50, 2],
    [10, 4],
  ] as const
  const pieces = piecesOf(Buffer.from("aaabbbcccccc"), timing, 2)
  expect(pieces.map(({ atMs, bytes }) => [atMs, bytes.toString()])).toEqual([
    [50, "aaa"],
    [75, "bbb"],
    [80, "cccccc"],
  ])
})
