import { expect, test } from "vitest"
import { maskVolatile } from "../../../spec/matching/rules.ts"
import { codexRules } from "./codex-rules.ts"

test("a wall time that Codex rounds to a whole second is a duration too", () => {
  const masked = ["0", "0.1", "12"].map((seconds) => maskVolatile(`Wall time: ${seconds} seconds\n`, codexRules))
  expect(masked).toEqual(Array(3).fill("Wall time: <duration>\n"))
})
