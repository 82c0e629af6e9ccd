// Every pair of dialects, with the official SDK as the agent and the strict stub's rules as the provider.
import { describe, expect, onTestFinished, test, vi } from "vitest"
import { accepted, passBack } from "../../fixtures/harness/translating.ts"
import { signatureOf } from "../../fixtures/stub/pieces.ts"
import { agentRequest, MODELS, RESULTS } from "../../fixtures/stub/requests.ts"
import { readWithSdk } from "../../fixtures/stub/sdks.ts"
import { call, PROVIDERS, think } from "../../fixtures/stub/server.ts"
import { dialectNamed } from "../dialects/index.ts"
import { translate } from "./index.ts"

const MAKERS = { anthropic: "anthropic", responses: "openai", gemini: "google" }
const REPLY = [
  think("Both at once."),
  "Voilà 🐋",
  ...["a", "b"].map((path) => ({ id: `toolu_00${path}`, ...call("read", { path }) })),
]
const dialects = Object.keys(MODELS)
const pairs = dialects.flatMap((from) => dialects.map((to) => [from, to]))

describe.each(pairs)("an agent of %s on a model of %s", (from, to) => {
  const target = { dialect: to, model: MODELS[to] }
  const frames = PROVIDERS[to].frames(REPLY, target, 1)

  async function firstTurn(stream) {
    const translation = accepted(agentRequest(from, { stream }), to)
    const [type, text] = stream
      ? ["text/event-stream", frames.join("")]
      : ["application/json", JSON.stringify(PROVIDERS[to].whole(REPLY, target, 1))]
    const read = await readWithSdk(from, passBack(translation, 200, type, text))
    return { read, next: agentRequest(from, { history: [...read.echo, ...RESULTS[from](read.echo)] }) }
  }

  test.each([true, false])("gets text, parallel calls and usage (streamed: %s)", async (stream) => {
    expect((await firstTurn(stream)).read).toMatchObject({
      text: "Voilà 🐋",
      calls: [
        { name: "read", input: { path: "a" } },
        { name: "read", input: { path: "b" } },
      ],
      prompt: 120,
      cached: 20,
      total: 130,
    })
  })

  test("gives the model its own reasoning back, and no other model any of it", async () => {
    const { next } = await firstTurn(true)
    const own = accepted(next, to)
    expect(own.text).toMatch(/holds a.*holds b/)
    // Chat has no field for a signature.
    const isCarried = from !== "chat" && to !== "chat"
    expect(own.text.includes(signatureOf(MAKERS[to], target.model))).toBe(isCarried)
    for (const dialect of dialects) {
      const other = accepted(next, dialect, `${MODELS[dialect]}-other`)
      expect(other.text).not.toMatch(/orcaSig|Both at once/)
      if (isCarried) expect(other.dropped).toContain("the reasoning of another model")
    }
    expect(String(translate(next, { dialect: from, model: "agents-own" })?.body)).not.toContain("orcaSig")
  })

  test("sees the three edits, each in its place", async () => {
    const { next } = await firstTurn(true)
    const { messages } = dialectNamed(from).readRequest(next.body, next.path)
    const { sent, endpoint } = accepted(next, to, target.model, [
      { kind: "say", text: "Said last.", at: messages.length },
      { kind: "say", text: "Said first.", at: 1 },
      { kind: "system-append", text: "Appended." },
      { kind: "tool-result", text: "Replaced.", callId: messages.at(-1).parts.at(-1).callId },
    ])
    const edited = dialectNamed(to).readRequest(sent, endpoint)
    expect(edited.system.join("\n")).toMatch(/^Be brief.\s+Appended.$/)
    expect(JSON.stringify(edited.messages)).toMatch(/Read both.*Said first.*Voilà.*holds a.*Replaced.*Said last/)
    expect(JSON.stringify(edited.messages)).not.toContain("holds b")
  })

  test("gets text before the stream has ended", () => {
    const translator = translate(agentRequest(from), target).respond(200, "text/event-stream")
    const upToText = frames.slice(0, frames.findIndex((frame) => frame.includes("Voil")) + 1)
    expect(translator.push(Buffer.from(upToText.join("")))).toContain("Voil")
  })

  test("can read a stream that is kept alive through long silences", async () => {
    const translator = translate(agentRequest(from), target).respond(200, "text/event-stream")
    vi.useFakeTimers({ toFake: ["Date"] })
    onTestFinished(() => vi.useRealTimers())
    const sent = frames.map((frame) => {
      vi.setSystemTime(Date.now() + 60_000)
      return translator.push(Buffer.from(frame))
    })
    if (from !== "gemini") expect(sent).not.toContain("")
    const read = await readWithSdk(from, { ...translator, body: sent.join("") + translator.end() })
    expect(read).toMatchObject({ text: "Voilà 🐋", calls: { length: 2 } })
  })

  test("gets an error in its own form", async () => {
    const body = JSON.stringify(PROVIDERS[to].error(429, "Slow down."))
    const answer = passBack(translate(agentRequest(from), target), 429, "application/json", body)
    await expect(readWithSdk(from, answer)).rejects.toMatchObject({
      status: 429,
      message: expect.stringContaining("Slow down."),
    })
  })
})

test.each(pairs.filter(([from, to]) => from !== to))(
  "an agent of %s gets an error when a stream of %s stops short",
  async (from, to) => {
    const target = { dialect: to, model: MODELS[to] }
    const half = PROVIDERS[to].frames(["A long answer."], target, 1).slice(0, 3).join("")
    for (const stream of [true, false]) {
      const answer = passBack(translate(agentRequest(from, { stream }), target), 200, "text/event-stream", half)
      expect(answer.status).toBe(stream ? 200 : 502)
      expect(dialectNamed(from).readResponse(answer.body).error.message).toContain("broke off")
      await expect(readWithSdk(from, answer)).rejects.toThrow()
    }
  },
)
