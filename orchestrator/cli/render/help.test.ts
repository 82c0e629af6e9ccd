import * as Option from "effect/Option"
import { expect, test } from "vitest"
import { helpText } from "./help.ts"
import { toTerminal } from "./text.ts"

const LONG = "Run commands for real, or answer them from the recording, which is the default with no sandbox"
const flags = [{ name: "upstream-anthropic", aliases: [], type: "URL", description: Option.some(LONG) }]

test.each([40, 80])("help fits %i columns, and loses no word", (columns) => {
  const text = toTerminal(helpText({ description: LONG, usage: "orca replay [flags]", flags }, columns), false)
  expect(text.split("\n").filter((line) => line.length > columns || line.endsWith(" "))).toEqual([])
  expect(text.replace(/\s+/g, " ")).toContain(`--upstream-anthropic URL ${LONG}`)
})
