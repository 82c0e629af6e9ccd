import { expect, test } from "vitest"
import { runsToKeep } from "./retention.ts"

const run = (id, startedAt, files, more = {}) => ({
  id,
  startedAt,
  isLive: false,
  files: new Map(Object.entries(files)),
  ...more,
})
const kept = (runs, rules) => [...runsToKeep(runs, rules, 100).reasons.keys()].sort().join("")

test("a file that runs share counts once against the size, and nothing older than a run that does not fit stays", () => {
  const runs = [
    run("a", 4, { pack: 90, a: 5 }),
    run("b", 3, { pack: 90, b: 5 }),
    run("c", 2, { c: 50 }),
    run("d", 1, { d: 1 }),
  ]
  expect(kept(runs, { maxBytes: 110 })).toBe("ab")
})

test("a run stays if any rule keeps it", () => {
  const runs = [run("a", 90, {}), run("b", 20, {}), run("c", 10, {})]
  expect([kept(runs, { olderThanMs: 50 }), kept(runs, { olderThanMs: 50, keep: 2 })]).toEqual(["a", "ab"])
})

test("a whole line of parents stays, even one that runs in a circle", () => {
  const runs = [
    run("a", 4, {}, { parent: "c" }),
    run("b", 3, {}),
    run("c", 2, {}, { parent: "d" }),
    run("d", 1, {}, { parent: "c" }),
  ]
  expect(kept(runs, { keep: 1 })).toBe("acd")
})
