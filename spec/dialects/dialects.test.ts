import { describe, expect, test } from "vitest"
import { call, PROVIDERS, think } from "../../fixtures/stub/server.ts"
import { dialectAt, dialectNamed } from "./index.ts"
import { History } from "./responses/history.ts"

const REPLY = [think("Hm."), "Hé 🐋", { id: "call_a", ...call("read", { path: "a" }) }]
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")
const usageOf = (dialect, body) => dialectNamed(dialect).readResponse(JSON.stringify(body)).usage

test.each([
  ["/backend-api/codex/responses", "responses"],
  ["/openai/v1/responses?api-version=preview", "responses"],
  ["/openai/deployments/mine/chat/completions?api-version=2024-10-21", "chat", "mine"],
  ["/v1/projects/p/locations/l/publishers/anthropic/models/claude-x@1:streamRawPredict", "anthropic", "claude-x@1"],
  ["/v1/projects/p/locations/l/publishers/google/models/gemini-x:generateContent", "gemini", "gemini-x"],
  ["/v1beta/models/gemini-x:countTokens", undefined],
  ["/v1/responses/input_tokens", undefined],
])("%s is a path of %s", (path, name, model = "") => {
  const dialect = dialectAt("POST", path)
  expect(dialect?.name).toBe(name)
  expect(dialect?.readRequest({ messages: [], contents: [], input: [] }, path).model ?? "").toBe(model)
})

describe.each(Object.keys(PROVIDERS))("%s", (name) => {
  const dialect = dialectNamed(name)
  const args = [REPLY, { model: "m" }, 1]
  const stream = PROVIDERS[name].frames(...args).join("")

  test("a stream and a whole body read alike, with the same usage in every dialect", () => {
    const response = dialect.readResponse(stream)
    expect(response).toMatchObject({
      parts: [{ text: "Hm." }, { text: "Hé 🐋" }, { name: "read", input: { path: "a" } }],
      stop: "tool_calls",
      usage: { input: 100, cacheRead: 20, output: 10 },
      complete: true,
    })
    expect(dialect.readResponse(JSON.stringify(PROVIDERS[name].whole(...args)))).toEqual(response)
  })

  test("a stream that is cut anywhere before its call is incomplete", () => {
    for (let end = 0; end < stream.indexOf('"read"'); end += 7)
      expect(dialect.readResponse(stream.slice(0, end)).complete).toBe(false)
  })

  test("an error is read, and JSON of any other shape does no harm", () => {
    expect(dialect.readResponse(JSON.stringify(PROVIDERS[name].error(429, "Slow."))).error.message).toBe("Slow.")
    const odd = [null, 1, "x", [null], { role: 1, content: [null], parts: [3], type: {} }]
    expect(dialect.readRequest({ messages: odd, input: odd, contents: odd, tools: odd }, "/").messages).toHaveLength(5)
  })
})

describe("Responses", () => {
  const { readRequest, readResponse } = dialectNamed("responses")

  test("tools come from namespaces in the input, and the items of one turn are one message", () => {
    const exec = { type: "custom", name: "exec" }
    const input = [
      { type: "additional_tools", role: "developer", tools: [{ type: "namespace", name: "functions", tools: [exec] }] },
      { role: "developer", content: "Rules." },
      { role: "user", content: "Go." },
      { type: "reasoning", summary: [], encrypted_content: "e" },
      { type: "web_search_call", id: "ws_1", action: { query: "q" } },
      { type: "custom_tool_call", call_id: "c", name: "exec", namespace: "functions", input: "{}" },
      { type: "custom_tool_call_output", call_id: "c", output: "ok" },
    ]
    const request = readRequest({ input }, "/responses")
    expect(request).toMatchObject({ system: ["Rules."], tools: [{ name: "exec", namespace: "functions" }] })
    expect(request.messages.map(({ parts }) => parts)).toMatchObject([
      [{ text: "Go." }],
      [{ encrypted: "e" }, { raw: { type: "web_search_call", action: { query: "q" } } }, { callId: "c", input: "{}" }],
      [{ type: "tool_result", callId: "c" }],
    ])
    const again = readRequest({ input: [...input, { role: "user", content: "More." }] }, "/responses")
    expect(request.messages.every((message, at) => message === again.messages[at])).toBe(true)
  })

  test("the ChatGPT backend's last event has no output", () => {
    const item = { type: "function_call", call_id: "c", name: "f", arguments: "{}" }
    const last = { type: "response.completed", response: { status: "completed", output: [] } }
    expect(readResponse(sse({ type: "response.output_item.done", item }, last)).stop).toBe("tool_calls")
  })

  test("history is written out along the branch that a request names", () => {
    const history = new History()
    history.remember({ input: [{ n: 1 }] }, { id: "a", output: [{ n: 2 }] })
    history.remember({ input: [{ n: 3 }], previous_response_id: "a" }, { id: "b", output: [] })
    const expanded = (id) => history.expand({ input: [{ n: 9 }], previous_response_id: id })
    expect(expanded("b")).toEqual({ input: [1, 2, 3, 9].map((n) => ({ n })) })
    expect(expanded("a")).toEqual({ input: [1, 2, 9].map((n) => ({ n })) })
    expect(expanded("elsewhere").previous_response_id).toBe("elsewhere")
  })
})

describe("Gemini", () => {
  const { readRequest, readResponse } = dialectNamed("gemini")

  test("invented ids leave no mark, and still tie results that come out of order", () => {
    const asked = (run) => ({
      contents: [
        { role: "user", parts: [{ text: "Go." }] },
        {
          role: "model",
          parts: ["a", "b"].map((path) => ({ functionCall: { id: run + path, name: "read", args: { path } } })),
        },
        {
          role: "user",
          parts: ["b", "a"].map((output) => ({
            function_response: { id: run + output, name: "read", response: { output } },
          })),
        },
      ],
    })
    const request = readRequest(asked("first"), "/")
    expect(request).toEqual(readRequest(asked("second"), "/"))
    expect(request.messages[2].parts.map(({ callId, content }) => callId + content[0].text)).toEqual([
      "call_0_1b",
      "call_0_0a",
    ])
  })

  test("Code Assist's envelope, a stream as one list, and an error in mid-stream", () => {
    const chunk = (text, finishReason) => ({ candidates: [{ content: { parts: [{ text }] }, finishReason }] })
    expect(readRequest({ model: "m", request: { contents: [] } }, "/v1internal:generateContent").model).toBe("m")
    for (const body of [
      sse({ response: chunk("a") }, { response: chunk("b", "STOP") }),
      JSON.stringify([chunk("a"), chunk("b", "STOP")]),
    ])
      expect(readResponse(body)).toMatchObject({ parts: [{ text: "ab" }], stop: "end" })
    expect(readResponse(`${sse(chunk("a"))}{"error":{"message":"Gone."}}`).error.message).toBe("Gone.")
  })
})

test("Snowflake's empty function_call is no call, and hides none", () => {
  const tool_calls = [{ id: "c", function: { name: "f", arguments: "{}" }, custom: { name: "", input: "" } }]
  const message = { content: "", function_call: { name: "", arguments: "" }, tool_calls }
  expect(dialectNamed("chat").readResponse(JSON.stringify({ choices: [{ message }] })).parts).toMatchObject([
    { name: "f" },
  ])
})

test("reasoning and cache writes are counted alike, however the provider counts them", () => {
  const thoughts = { input: 5, output: 10, reasoning: 7 }
  const usageMetadata = { promptTokenCount: 5, candidatesTokenCount: 3, thoughtsTokenCount: 7 }
  expect(usageOf("gemini", { usageMetadata })).toEqual(thoughts)
  expect(usageOf("chat", { usage: { prompt_tokens: 5, completion_tokens: 3, total_tokens: 15 } })).toEqual(thoughts)

  const written = { input: 5, output: 1, cacheWrite: 20 }
  expect(
    usageOf("anthropic", { usage: { input_tokens: 5, output_tokens: 1, cache_creation_input_tokens: 20 } }),
  ).toEqual(written)
  const usage = { input_tokens: 25, output_tokens: 1, input_tokens_details: { cache_write_tokens: 20 } }
  expect(usageOf("responses", { usage })).toEqual(written)
})
