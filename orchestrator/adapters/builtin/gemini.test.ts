import { expect, test } from "vitest"
import { sortedJson } from "../../../spec/json.ts"
import { maskVolatile } from "../../../spec/matching/rules.ts"
import { gemini } from "./gemini.ts"

const prompt = (names) => names.map((name) => `  <skill>\n    <name>${name}</name>\n  </skill>`).join("\n")

const tool = (names) =>
  sortedJson(
    {
      description: `Activates a specialized agent skill by name (Available: '${names.join("', '")}'). It's a tool.`,
      parameters: { name: { description: "The name of the skill to activate.", enum: names, type: "string" } },
    },
    1,
  )

test.for([
  ["prompt", prompt],
  ["tool", tool],
])("the order of skills in the %s is no difference, and another skill is one", ([, textOf]) => {
  const masked = (...names) => maskVolatile(textOf(names), gemini.rules)
  expect(masked("review", "deploy", "lint")).toBe(textOf(["deploy", "lint", "review"]))
  expect(masked("review", "deploy", "test")).not.toBe(masked("review", "deploy", "lint"))
})
