import fc from "fast-check"
import { expect, test } from "vitest"
import { cutAt, cuts } from "../../fixtures/harness/arbitraries.ts"
import { LineCutter } from "./lines.ts"

test("lines are the same wherever the bytes are cut", () => {
  const bytes = Buffer.from('{"a":"é🐋"}\r\n\nbanner\n{"b":1}')
  fc.assert(
    fc.property(cuts, (places) => {
      const cutter = new LineCutter()
      const lines = cutAt(bytes, places).flatMap((chunk) => cutter.push(chunk))
      expect([...lines, ...cutter.end()]).toEqual(['{"a":"é🐋"}', "banner", '{"b":1}'])
    }),
  )
})
