import { expect, test } from "vitest"
import { askedOfServer } from "../../spec/mcp.ts"
import { McpPlayer } from "./player.ts"

const SECRET = "[REDACTED:entropy:0123abcd]"
const call = (args, id = 1) => ({ id, method: "tools/call", params: { name: "t", arguments: args } })
const turn = (request, result) => ({
  server: "s",
  asked: askedOfServer(request),
  replies: [{ kind: "message", text: JSON.stringify({ result, id: request.id }) }],
})
const playerOf = (turns, renames = []) => {
  const player = new McpPlayer({ turns, renames, onMiss: "refuse" })
  return (request) => player.play("s", request)?.map(({ text }) => JSON.parse(text))[0]
}

test("equal calls are answered in order and no more often than recorded, while a list can be asked again", () => {
  const list = { id: 3, method: "tools/list" }
  const play = playerOf([turn(call({}), "A"), turn(call({}), "B"), turn(list, "L")])
  expect([call({}), list, call({}), list, call({})].map((request) => play(request)?.result)).toEqual([
    "A",
    "L",
    "B",
    "L",
    undefined,
  ])
})

test("the response gets the live id, and an equal id inside its result is left alone", () => {
  expect(playerOf([turn(call({}), { id: 1 })])(call({}, "x"))).toEqual({ id: "x", result: { id: 1 } })
})

test("paths and redacted values are mapped both ways", () => {
  const play = playerOf([turn(call({ path: "/old/a", key: SECRET }), `/old/b ${SECRET}`)], [["/old", "/new"]])
  expect(play(call({ path: "/new/b", key: "k" }))).toBeUndefined()
  expect(play(call({ key: "k", path: "/new/a" })).result).toBe("/new/b k")
})
