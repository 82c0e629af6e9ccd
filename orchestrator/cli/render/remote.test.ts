import { expect, test } from "vitest"
import { remoteRunsText } from "./remote.ts"

test("a missing value is a dash, and none is 0", () => {
  const [, row] = remoteRunsText([{ runId: "run_000000000000", source: "gateway", turns: 0, models: [] }], undefined)
  expect(row.map((cell) => cell.trim())).toEqual(["run_000000000000", "-", "gateway", "-", "0", "-", "-", "-", "-"])
})
