import fc from "fast-check"
import { expect, test } from "vitest"
import { LineCutter } from "./lines.ts"

test("lines are the same wherever the bytes are cut", () => {
  const bytes = Buffer.from('{"a":"é🐋"}\r\n\nbanner\n{"b":1}')
  fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const cutter = new LineCutter()
      const ends = [...cuts.toSorted((a, b) => a - b), bytes.length]
      const lines = ends.flatMap((end, index) => cutter.push(bytes.subarray(ends[index - 1] ?? 0, end)))
      expect([...lines, ...cutter.end()]).toEqual(['{"a":"é🐋"}', "banner", '{"b":1}'])
    }),
  )
})
