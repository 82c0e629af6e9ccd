import fc from "fast-check"
import { expect, test } from "vitest"
import { cutAt, cuts, mutated, mutations } from "../../../fixtures/harness/arbitraries.ts"
import { encodeFrame, FrameDecoder } from "./frames.ts"

const SEEDED = { seed: 1, numRuns: 300 }
// msgpackr renames a `__proto__` key, and writes -0 as 0.
const value = fc
  .jsonValue({ stringUnit: "grapheme" })
  .map((json) => JSON.parse(JSON.stringify(json).replaceAll("__proto__", "p")))
const frames = fc.array(fc.record({ id: fc.nat(), clock: fc.maxSafeNat(), value }), { minLength: 1, maxLength: 5 })

function decode(chunks) {
  const decoder = new FrameDecoder()
  return chunks.flatMap((chunk) => decoder.push(chunk))
}

test("frames come out as they went in, wherever the bytes are cut", () => {
  fc.assert(
    fc.property(frames, cuts, (sent, places) => {
      expect(decode(cutAt(Buffer.concat(sent.map(encodeFrame)), places))).toEqual(sent)
    }),
    SEEDED,
  )
})

test("damaged bytes give an error or no more frames than they have room for", () => {
  fc.assert(
    fc.property(frames, mutations, (sent, changes) => {
      const bytes = mutated(Buffer.concat(sent.map(encodeFrame)), changes)
      const outcome = (() => {
        try {
          return decode([bytes]).length
        } catch (error) {
          return error
        }
      })()
      return outcome instanceof Error || outcome <= bytes.length / 4
    }),
    SEEDED,
  )
})

test("a length past the limit is refused before any of the frame has come", () => {
  expect(() => new FrameDecoder().push(Buffer.of(0xff, 0xff, 0xff, 0xff))).toThrow("size limit")
})
