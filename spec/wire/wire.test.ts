import fc from "fast-check"
import { expect, test } from "vitest"
import { cutAt, cuts, mutated, mutations } from "../../fixtures/harness/arbitraries.ts"
import { RequestBodies } from "./bodies.ts"
import { BodyPool } from "./body-pool.ts"
import { applyAcross, applyEdits } from "./edits.ts"
import { rewriteBody } from "./rewrite.ts"
import { eventData } from "./sse.ts"

const SEEDED = { seed: 4, numRuns: 200 }
const text = fc.string({ unit: "grapheme" })
const message = fc.record({
  role: text,
  content: fc.oneof(
    fc.jsonValue(),
    text.map((words) => words.padEnd(300, "é")),
  ),
})

/** Bodies that share messages, as an agent's do, with a few of them damaged. */
const bodies = fc
  .tuple(
    fc.array(message, { minLength: 1, maxLength: 6 }),
    fc.array(
      fc.tuple(
        fc.array(fc.nat(5)),
        fc.nat(2),
        fc.oneof({ weight: 4, arbitrary: fc.constant([]) }, { weight: 1, arbitrary: mutations }),
      ),
    ),
  )
  .map(([pool, turns]) =>
    turns.map(([picks, indent, changes]) => {
      const messages = picks.map((pick) => pool[pick % pool.length])
      return mutated(Buffer.from(JSON.stringify({ model: "m", messages, max: picks.length }, null, indent)), changes)
    }),
  )

test("every request body is rebuilt byte for byte from its stored parts, in any order of asking", () => {
  fc.assert(
    fc.property(bodies, fc.boolean(), (sent, isBackwards) => {
      const pool = new BodyPool()
      const events = sent.map((body, seq) => {
        const wire = JSON.parse(JSON.stringify(pool.read(body).store(`r${seq}`)))
        return { seq, id: `r${seq}`, type: "http.request", data: { wire } }
      })
      const stored = new RequestBodies(events)
      return (isBackwards ? events.toReversed() : events).every((event) => stored.bytes(event).equals(sent[event.seq]))
    }),
    SEEDED,
  )
})

test("a stream's events are the same with any line end and with comments between them", () => {
  fc.assert(
    fc.property(fc.array(fc.json()), fc.constantFrom("\n", "\r\n", "\r"), fc.boolean(), (data, end, hasComments) => {
      const stream = data.map((json) => `${hasComments ? `: ping${end}` : ""}event: e${end}data: ${json}${end}${end}`)
      expect(eventData(stream.join(""))).toEqual(data)
    }),
    SEEDED,
  )
})

const everyA = (words) =>
  [...words.matchAll(/ab+/g)].map(({ 0: found, index }) => ({ start: index, end: index + found.length, text: '"X"' }))

test("an edit of a streamed text gives the same result wherever the deltas were cut", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("a", "b", "\n", '"', "\\", "😀") }), cuts, (whole, places) => {
      const [pieces, expected] = [cutAt(whole, places), applyEdits(whole, everyA(whole))]
      expect(applyAcross(pieces, everyA(whole)).join("")).toBe(expected)
      const stream = pieces.map((piece) => `data: ${JSON.stringify({ text: piece })}\n\n`).join("")
      const rewritten = eventData(rewriteBody(stream, "text/event-stream", everyA))
      expect(rewritten.map((json) => JSON.parse(json).text).join("")).toBe(expected)
    }),
    SEEDED,
  )
})

test("what each frame repeats beside its delta is edited in every one, and blocks are not joined", () => {
  const frame = (id, index, text) => `event: ${id}\ndata: ${JSON.stringify({ id, index, text })}\n\n`
  const stream = (id, last) => frame(id, 0, "x") + frame(id, 0, "a") + frame(id, 1, "b") + frame(id, 1, last)
  expect(rewriteBody(stream("1", "ab"), "text/event-stream", everyA)).toBe(stream("1", '"X"'))
  expect(rewriteBody(stream("ab", "y"), "text/event-stream", everyA)).toBe(stream('"X"', "y"))
})
