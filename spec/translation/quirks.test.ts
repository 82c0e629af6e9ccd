import { expect, test } from "vitest"
import { accepted, passBack } from "../../fixtures/harness/translating.ts"
import { agentRequest, MODELS } from "../../fixtures/stub/requests.ts"
import { objectionTo } from "../../fixtures/stub/rules/index.ts"
import { readWithSdk } from "../../fixtures/stub/sdks.ts"
import { call, PROVIDERS } from "../../fixtures/stub/server.ts"
import { translate } from "./index.ts"

const TARGETS = [...Object.entries(MODELS), ["anthropic", "claude-haiku-4-5"], ["chat", "devstral-latest"]]
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")

const answer = (translation, agent, text) => readWithSdk(agent, passBack(translation, 200, "text/event-stream", text))

test("the agent's bytes go untouched to the model that it asked for", () => {
  for (const [dialect, model] of Object.entries(MODELS))
    expect(translate(agentRequest(dialect, { model }), { dialect, model })).toBeUndefined()
})

test.each(TARGETS)(
  "%s %s takes foreign ids, unanswered calls, stray results and a picture in a result",
  (dialect, model) => {
    const ids = ["functions.read:0", `${"x".repeat(70)}1`, `${"x".repeat(70)}2`]
    const asked = (call_id) => ({ type: "function_call", call_id, name: "read", arguments: "{}" })
    const answered = (call_id, output) => ({ type: "function_call_output", call_id, output })
    const picture = { type: "input_image", image_url: "data:image/png;base64,-_8" }
    const history = [
      answered("compacted-away", "stray"),
      ...ids.map(asked),
      answered(ids[2], "third"),
      answered(ids[0], [{ type: "input_text", text: "first" }, picture]),
      asked(ids[0]),
    ]
    const { text, dropped } = accepted(agentRequest("responses", { history }), dialect, model)
    expect(text).toMatch(/stray.*first.*gave no result.*third.*gave no result/)
    expect(text).toContain("+/8=")
    expect(dropped).toContain("the missing result of a call, which became an error")
  },
)

test.each(TARGETS)("%s %s takes names and schemas that another provider allowed", (dialect, model) => {
  const branch = (name) => ({
    type: "OBJECT",
    properties: { [name]: { type: "ARRAY", nullable: true, minItems: "1" } },
  })
  const functionDeclarations = [
    { name: `files.${"long".repeat(20)}`, parameters: { $schema: "x", anyOf: [branch("type"), branch("items")] } },
    { name: "bare" },
  ]
  const request = agentRequest("gemini", {
    tools: [{ functionDeclarations }, { googleSearch: {} }],
    generationConfig: { responseMimeType: "application/json" },
  })
  const { text, dropped } = accepted(request, dialect, dialect === "gemini" ? "gemini-2.5-pro" : model)
  expect(text).toContain('"items":{"type":["array","null"],"minItems":1,"items":{}}')
  expect(dropped).toEqual(
    expect.arrayContaining(["the provider's own tool googleSearch", expect.stringContaining("alternatives")]),
  )
})

test.each(["anthropic", "chat", "gemini"])(
  "%s is offered Codex's tools as functions, and Codex gets its own kinds back",
  async (dialect) => {
    const patch = '*** Begin Patch\n+"quoted" \\ text\n*** End Patch'
    const tools = [
      { type: "custom", name: "apply_patch", format: { type: "grammar", definition: "start: hunk+" } },
      { type: "namespace", name: "clock", tools: [{ type: "function", name: "sleep", parameters: {} }] },
      { type: "tool_search", execution: "client", parameters: {} },
    ]
    const translation = accepted(agentRequest("responses", { tools }), dialect)
    expect(translation.text).toContain("start: hunk+")
    const calls = [call("apply_patch", { input: patch }), call("clock__sleep", {}), call("tool_search", { query: "q" })]
    const reply = calls.map((made, at) => ({ id: `call_${at}`, ...made }))
    const { echo } = await answer(translation, "responses", PROVIDERS[dialect].frames(reply, {}, 1).join(""))
    expect(echo.filter(({ type }) => type !== "reasoning")).toMatchObject([
      { type: "custom_tool_call", name: "apply_patch", input: patch },
      { type: "function_call", name: "sleep", namespace: "clock" },
      { type: "tool_search_call", arguments: { query: "q" } },
    ])
  },
)

const piece = (index, text, id) => ({
  choices: [{ delta: { tool_calls: [{ index, id, function: { name: id && "read", arguments: text } }] } }],
})
const finish = (finish_reason) => ({ choices: [{ delta: {}, finish_reason }] })

test("interleaved calls come apart, get ids of their own, and count as calls though the host says stop", async () => {
  const stream = sse(
    piece(0, '{"path"', "0"),
    piece(1, '{"path":"b', "1"),
    piece(0, ':"a"}'),
    piece(1, '"}'),
    finish("stop"),
  )
  const translation = accepted(agentRequest("anthropic"), "chat")
  const [first, second] = [
    await answer(translation, "anthropic", stream),
    await answer(translation, "anthropic", stream),
  ]
  expect(first).toMatchObject({ stop: "tool_use", calls: [{ input: { path: "a" } }, { input: { path: "b" } }] })
  expect(new Set([first, second].flatMap(({ echo }) => echo[0].content.map(({ id }) => id))).size).toBe(4)
})

test("a call that the output limit cut off is not run", async () => {
  const stream = sse(piece(0, '{"path":"/ho', "call_12345"), finish("length"))
  expect(await answer(accepted(agentRequest("anthropic"), "chat"), "anthropic", stream)).toMatchObject({
    stop: "max_tokens",
    calls: [],
  })
})

test("a full context is reported in the words on which each agent compacts", () => {
  const refusal = (from, to, message) => {
    const error = JSON.stringify(PROVIDERS[to].error(400, message))
    return JSON.parse(passBack(accepted(agentRequest(from), to), 400, "application/json", error).body).error
  }
  expect(refusal("anthropic", "chat", "This model's maximum context length is 8.").message).toMatch(
    /^prompt is too long/,
  )
  expect(refusal("responses", "anthropic", "prompt is too long: 9 > 8").code).toBe("context_length_exceeded")
})

test("Claude Code's request for Opus is reshaped for Haiku, and keeps what needs no change", () => {
  const cache_control = { type: "ephemeral" }
  const added = {
    type: "tool_addition",
    tool: { type: "tool_definition", definition: { name: "late", input_schema: { type: "object" } } },
  }
  const history = [{ role: "system", content: [{ type: "text", text: "Environment.", cache_control }, added] }]
  const options = {
    model: "claude-opus-5-6",
    headers: { "anthropic-beta": "oauth-2025-04-20,effort-2025-11-24,per-turn-control-2026-07-01" },
    max_tokens: 128_000,
    output_config: { effort: "medium" },
    context_management: { edits: [{ type: "clear_thinking_20251015" }] },
    metadata: { user_id: "me" },
  }
  const opening = agentRequest("anthropic", { ...options, history })
  expect(objectionTo("anthropic", opening.body, { model: "claude-haiku-4-5" })).toContain("system")
  const { sent, headers } = accepted(opening, "anthropic", "claude-haiku-4-5")
  expect(sent).toMatchObject({
    max_tokens: 64_000,
    thinking: { type: "enabled" },
    metadata: options.metadata,
    tools: [{ name: "read" }, { name: "late" }],
  })
  expect(sent.messages[1].content[0].cache_control).toEqual(cache_control)
  expect(headers["anthropic-beta"]).toBe("oauth-2025-04-20")

  const turn = [
    {
      role: "assistant",
      content: [
        { type: "thinking", thinking: "", signature: "opus" },
        { type: "tool_use", id: "t", name: "read", input: {} },
      ],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: "ok" }] },
  ]
  const midTurn = accepted(
    agentRequest("anthropic", { ...options, history: [...history, ...turn] }),
    "anthropic",
    "claude-haiku-4-5",
  )
  expect(midTurn.sent.thinking).toBeUndefined()
  expect(midTurn.dropped.join()).toContain("mid-turn")
})

test.each([
  ["chat", "gpt-4o"],
  ["anthropic", "claude-opus-5"],
])("for %s %s, a prefilled answer becomes a finished turn", (dialect, model) => {
  const request = agentRequest("anthropic", { history: [{ role: "assistant", content: "Once" }] })
  const { sent, dropped } = accepted(request, dialect, model)
  expect(sent.messages.at(-1)).toEqual({ role: "user", content: "Continue." })
  expect(dropped.join()).toContain("prefilled")
})

test.each([
  ["anthropic", "claude-opus-5"],
  ["gemini", "gemini-2.5-pro"],
])("%s %s is asked in words for JSON that it cannot enforce", (dialect, model) => {
  const { text, dropped } = accepted(agentRequest("chat", { response_format: { type: "json_object" } }), dialect, model)
  expect(text).toContain("Answer with one JSON value")
  expect(dropped).toContain("the enforcement of JSON output")
})

test("a tool input that is named like a signature is not tagged", () => {
  const reply = [{ id: "t", ...call("read", { signature: "int main()" }) }]
  const body = JSON.stringify(PROVIDERS.anthropic.whole(reply, {}, 1))
  const translation = accepted(agentRequest("anthropic", { stream: false }), "anthropic")
  expect(passBack(translation, 200, "application/json", body).body).toBe(body)
})

test.each([
  ["responses", { previous_response_id: "resp_elsewhere" }, "only the provider holds"],
  ["responses", { history: [{ type: "compaction", encrypted_content: "x" }] }, "encrypted"],
  ["chat", { n: 2 }, "several answers"],
  ["gemini", { cachedContent: "cachedContents/1" }, "cache"],
])("a request of %s with %j is refused with the reason", (dialect, fields, reason) => {
  expect(() => accepted(agentRequest(dialect, fields), "anthropic")).toThrow(reason)
})

test.each([
  ["anthropic", { history: [{ role: "assistant", content: [{ type: "thinking", signature: "x" }] }] }, "signature"],
  ["chat", { history: [{ role: "tool", tool_call_id: "x", content: "" }] }, "must respond"],
  ["responses", { history: [{ type: "function_call", call_id: "x" }] }, "No tool output"],
  ["gemini", { tools: [{ functionDeclarations: [{ name: "f", parameters: { const: 1 } }] }] }, "const"],
])("the strict %s stub does refuse", (dialect, fields, reason) => {
  expect(objectionTo(dialect, agentRequest(dialect, fields).body, { model: MODELS[dialect] })).toContain(reason)
})
