import { expect, test } from "vitest"
import { geminiDriving } from "../adapters/builtin/gemini-driving.ts"
import { ActivityReader } from "./activity.ts"

const request = (id, data = {}) => ({ id, type: "model.request", data: { conversation: id, tools: [{}], ...data } })
const response = (to, text, status = 200) => ({
  id: `${to}-answer`,
  type: "model.response",
  causes: [to],
  data: { status, content: text ? [{ type: "text", text }] : [] },
})
const result = (id) => ({ id, type: "tool.result", causes: ["call"], data: { callId: "c", content: [] } })

function read(events, driving) {
  const reader = new ActivityReader(driving)
  return events.flatMap((event) => reader.read(event)).map(({ type, conversation }) => `${conversation} ${type}`)
}

test("the agent's calls for itself give no events", () => {
  const title = [request("title", { housekeeping: true }), response("title", "A title")]
  const routing = [request("routing", { tools: [] }), response("routing", "flash")]
  expect(read([...title, ...routing, request("a"), response("a", "Hi")], geminiDriving)).toEqual(["0 assistant.text"])
})

test("a first request that is tried again is still the agent's own, and a sub-agent is not", () => {
  const events = [request("a"), response("a", "", 529), request("b"), response("b", "Hi")]
  expect(read([...events, request("sub"), response("sub", "Hi")])).toEqual([
    "0 error",
    "0 assistant.text",
    "1 assistant.text",
  ])
})

test("a result that is sent twice completes its call once", () => {
  const call = { id: "call", type: "tool.call", causes: ["a-answer"], data: { callId: "c" } }
  const events = [request("a"), response("a"), call, result("first"), result("again")]
  expect(read(events)).toEqual(["0 tool.started", "0 tool.completed"])
})
