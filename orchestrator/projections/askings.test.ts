import { expect, test } from "vitest"
import { askedAbout } from "./askings.ts"

const asking = (name, fate) => ({ names: [name], fate })

test("a dialog is about the call that is named lowest, however the screen wraps it", () => {
  const [listing, removal] = [asking("ls build", "allowed"), asking("rm -rf build && make", "refused")]
  expect(askedAbout("Bash(ls build)\n│ rm -rf build\n│ && make\nProceed?", [listing, removal])).toBe(removal)
  expect(askedAbout("Bash(rm -rf build && make)\nls build\nProceed?", [listing, removal])).toBe(listing)
})

test("a dialog that names no call gets the answer that does no harm", () => {
  const refused = asking("rm x", "refused")
  expect(askedAbout("Proceed?", [asking("ls x", "allowed"), refused])).toBe(refused)
})
