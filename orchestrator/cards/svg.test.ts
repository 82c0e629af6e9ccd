import fc from "fast-check"
import { expect, test } from "vitest"
import { text, widthOf, wrapped } from "./svg.ts"

const MONO = { size: 10, mono: true, fill: "#000" }

test("any text gives one element that XML can hold", () => {
  const awkward = fc.constantFrom("<", "&", "\0", "\r", "\x1b[31m", "\ud800", "\uffff", "\u202e", "😀", "漢", "a")
  fc.assert(
    fc.property(fc.string({ unit: awkward, maxLength: 30 }), (content) => {
      const [, inner] = text(0, 0, content, MONO, 100).match(/^<text [^<>]*>([^<>]*)<\/text>$/)
      expect(inner.replace(/&#\d+;/g, "")).not.toMatch(/[&\p{Cc}\p{Cs}\uffff\u202e]/u)
    }),
  )
})

test("a long line breaks at spaces, or within a word that has none, and wide characters count double", () => {
  expect(wrapped("orca compare --models aaaaaaaaaaaaaaaaaaaa", widthOf("x".repeat(14), MONO) + 1, MONO, 9)).toEqual([
    "orca compare",
    "--models",
    "aaaaaaaaaaaaaa",
    "aaaaaa",
  ])
  expect(text(0, 0, "漢".repeat(20), MONO, 60)).toContain(">漢漢漢漢…<")
})
