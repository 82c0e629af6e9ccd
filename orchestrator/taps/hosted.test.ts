import { expect, test } from "vitest"
import { hostedLayer } from "./hosted.ts"

const LAYER = { name: "db", captures: "queries", events: { "db.query": String, "agent.start": String }, start() {} }

test("a layer may have its own events, and those of agent structure", () => {
  expect(hostedLayer(LAYER, "/db.js")).toEqual({
    name: "db",
    captures: "queries",
    module: "/db.js",
  })
})

test.each([
  [{ start: undefined }, "what defineLayer returns"],
  [{ name: "../db" }, "kebab-case"],
  [{ name: "proxy" }, "is taken"],
  [{ events: { query: String } }, "family.name"],
  [{ events: { "model.response": String } }, "one of orca's own"],
  [{ events: { "db.query": "A query" } }, "needs a function"],
])("%j is refused", (change, message) => {
  expect(() => hostedLayer({ ...LAYER, ...change }, "/db.js")).toThrow(message)
})
