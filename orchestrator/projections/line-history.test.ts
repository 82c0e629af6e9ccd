import fc from "fast-check"
import { expect, test } from "vitest"
import { diffText } from "../../services/lib/line-diff.ts"
import type { Blame } from "./blame.ts"
import { blameForLine, lineBefore } from "./line-history.ts"
import { REACH } from "./reach.ts"

test("every line is traced to its old number, or to the change that wrote it", () => {
  const fates = fc.array(fc.constantFrom("kept", "kept", "kept", "kept", "kept", "added", "removed"), {
    maxLength: 80,
    size: "max",
  })
  fc.assert(
    fc.property(fates, fc.constantFrom("\n", "\r\n"), fc.boolean(), (lines, ending, hasLastEnding) => {
      const version = (without) => lines.flatMap((fate, index) => (fate === without ? [] : `line ${index}`))
      const text = (rows) => rows.join(ending) + (hasLastEnding && rows.length > 0 ? ending : "")
      const [before, after] = [version("added"), version("removed")]
      const { diff } = diffText(text(before), text(after))
      expect(after.map((_, index) => lineBefore(diff, index + 1))).toEqual(
        after.map((row) => before.indexOf(row) + 1 || undefined),
      )
    }),
  )
})

test("of several edits between two snapshots, a line goes to the one that holds it, and else to nobody", () => {
  const edit = (new_string) => ({
    reach: REACH.names,
    call: { data: { name: "Edit", input: { file_path: "/p/a.js", old_string: "zero", new_string } } },
  })
  const [first, second] = [edit("a + b"), edit("two()\n  three()\n}")]
  const blame = { change: { data: { status: "modified" } }, suspects: [first, second] } as unknown as Blame
  expect(blameForLine(blame, "  return a + b").suspects).toEqual([first])
  expect(blameForLine(blame, "  three()").suspects).toEqual([second])
  expect(blameForLine(blame, "if (x) two()").suspects).toEqual([second])
  expect(blameForLine(blame, "// typed by hand, with zero help").suspects).toEqual([])
})

test("a command answers for a line that it holds, may have written one that it computes, and else is cleared", () => {
  const reachFor = (command, line) => {
    const suspects = [{ reach: REACH.names, shell: { command: { data: { command } } } }]
    return blameForLine({ change: { data: { status: "modified" } }, suspects } as unknown as Blame, line).suspects[0]
      ?.reach
  }
  expect(reachFor(`echo "two" 'words' >> a`, "two words")).toBe(REACH.names)
  expect(reachFor("sed -i 's|a - b|a + b|' a", "return a + b")).toBe(REACH.names)
  expect(reachFor("date >> a", "Monday")).toBe(REACH.possible)
  expect(reachFor("sed -i 's|a - b|a + b|' a", "the user's line")).toBe(REACH.possible)
  expect(reachFor("echo mine >> a", "the user's line")).toBeUndefined()
  expect(reachFor("cat >> a <<EOF\nmine\nEOF", "the user's line")).toBeUndefined()
})

test("an editor that adds a BOM and CRLF takes over no line, and a repeated line is new only once more than it was there", () => {
  const { diff } = diffText("a\n}\nb\n}\n", "\ufeffa\r\n}\r\nb\r\n}\r\n}\r\n")
  expect([1, 2, 3, 4, 5].map((line) => lineBefore(diff, line))).toEqual([1, 2, 3, 4, undefined])
})
