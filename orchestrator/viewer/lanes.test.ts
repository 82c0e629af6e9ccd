import { expect, test } from "vitest"
import { lanesOf, stretchesOf } from "./lanes.ts"

test("a layer, a plugin's layer and each sub-agent get a lane, and sub-agents past the sixth share one", () => {
  const subAgents = Array.from({ length: 9 }, (_, index) => `agent ${index}`)
  const rows = [
    { kind: "SHELL" },
    { kind: "MODEL" },
    { kind: "SNAP", routine: true },
    { kind: "RUN" },
    { kind: "DATABASE" },
    ...subAgents.map((_, subAgent) => ({ kind: "MODEL", subAgent })),
  ]
  expect(lanesOf({ rows, subAgents }).map(({ name, rows }) => [name, rows.length])).toEqual([
    ["Model", 1],
    ["Shell", 1],
    ["database", 1],
    ...subAgents.slice(0, 5).map((name) => [`↳ ${name}`, 1]),
    ["4 more agents", 4],
  ])
})

test("rows that touch are one stretch, and a result does not lengthen its call", () => {
  const rows = [{ at: 0, until: 10, pair: 1 }, { at: 4 }, { at: 10, pair: 0 }, { at: 50 }]
  expect(stretchesOf(rows, (ms) => ms, 2)).toEqual([
    [0, 10],
    [50, 52],
  ])
  const crowd = Array.from({ length: 100_000 }, (_, at) => ({ at }))
  expect(stretchesOf(crowd, (ms) => ms / 100, 3)).toHaveLength(1)
})
