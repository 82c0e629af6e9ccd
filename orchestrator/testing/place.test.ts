import { basename, dirname } from "node:path"
import { expect, test } from "vitest"
import { chooseMode } from "./mode.ts"
import { recordingFolder } from "./place.ts"

test("a recording's folder follows the test's file and name", (context) => {
  const folder = recordingFolder(context, {})
  expect(dirname(folder)).toBe(`${import.meta.dirname}/__recordings__/place.test.ts`)
  expect(basename(folder)).toMatch(/^a-recording-s-folder-follows-the-test-s-file-and-[0-9a-f]{8}$/)
})

test("names that a filesystem would confuse stay apart, and none leaves the folder", () => {
  const names = ["Adds", "adds", "adds!", "../../adds", "加法", "減法", `${"x".repeat(300)}1`, `${"x".repeat(300)}2`]
  const folders = names.map((name) => recordingFolder({}, { name, dir: "/tapes" }))
  expect(new Set(folders).size).toBe(names.length)
  for (const folder of folders) expect(folder).toMatch(/^\/tapes\/[a-z0-9-]{10,57}$/)
})

test("CI never records, unless it is turned off", () => {
  expect(chooseMode({ CI: "true" }, "here", true)).toBe("replay")
  expect(chooseMode({ CI: "false", ORCA_RECORD: "0" }, "here", false)).toBe("record")
  expect(() => chooseMode({ CI: "1", ORCA_RECORD: "1" }, "here", true)).toThrow("never records")
})
