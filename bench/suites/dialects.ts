// What reading and translating one request cost, late in a conversation and in one a tenth as long.

import { ok } from "node:assert/strict"
import { BodyCapture } from "../../services/proxy/body-capture.ts"
import type { Call } from "../../services/proxy/exchange.ts"
import { CallReader } from "../../services/proxy/reading.ts"
import type { ModelResponse } from "../../spec/conversation.ts"
import type { WireDialect } from "../../spec/fork.ts"
import { type AgentRequest, translate } from "../../spec/translation/index.ts"
import { median, sideBySide, timeMs } from "../lib/measure.ts"
import type { Suite } from "../lib/report.ts"

const ROUNDS = 9
const MODELS: Record<WireDialect, string> = {
  anthropic: "claude-opus-5",
  chat: "gpt-4.1",
  responses: "gpt-5.5",
  gemini: "gemini-3-pro-preview",
}

function conversation(turns: number): AgentRequest {
  const steps = Array.from({ length: turns }, (_, turn) => [
    { role: "assistant", content: [{ type: "tool_use", id: `toolu_${turn}`, name: "read", input: { turn } }] },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: `toolu_${turn}`, content: `line ${turn}\n`.repeat(200) }],
    },
  ])
  const body = {
    model: "m",
    max_tokens: 4096,
    messages: [{ role: "user", content: "Read them all." }, ...steps.flat()],
  }
  return { dialect: "anthropic", path: "/v1/messages", headers: {}, body }
}

function callAt(dialect: WireDialect, turns: number): Call {
  const translation = translate(conversation(turns), { dialect, model: MODELS[dialect] })
  const body = new BodyCapture()
  body.add(translation?.body ?? Buffer.alloc(0))
  return { method: "POST", route: dialect, path: translation?.endpoint ?? "", headers: {}, body }
}

/** Each request is one turn longer than the last, and the reader has seen the response that it echoes, as in a proxy. */
function readingMs(dialect: WireDialect, turns: number): number {
  const reader = new CallReader({}, () => {})
  const calls = Array.from({ length: ROUNDS + 1 }, (_, round) => callAt(dialect, turns + round))
  const oracle = new CallReader({}, () => {})
  const replies = calls.map((call) => oracle.read(call).model?.request.messages.at(-2)?.parts ?? [])
  const times: number[] = []
  for (const [round, call] of calls.slice(0, ROUNDS).entries()) {
    const start = performance.now()
    const { model } = reader.read(call)
    times.push(performance.now() - start)
    ok(model && (round === 0 || model.position.parent), "Each request must continue the one before it.")
    const { system, tools, params } = model.request
    const ids = { requestId: `request-${round}`, responseId: `response-${round}`, conversation: "only" }
    const response = { parts: replies[round + 1] ?? [], complete: true } as ModelResponse
    reader.remember({ ...ids, setup: { system, tools, params }, calls: new Map() }, model, response)
  }
  return median(times)
}

export default (async (report) => {
  for (const dialect of ["chat", "responses", "gemini"] as const) {
    for (const turns of [100, 1000]) {
      const request = conversation(turns)
      const { translating } = await sideBySide(ROUNDS, {
        translating: () => timeMs(() => translate(request, { dialect, model: MODELS[dialect] })),
      })
      const at = `turn ${turns.toLocaleString("en")}`
      report({ work: `Translate an Anthropic request to ${dialect}, ${at}`, unit: "ms", orca: translating })
      report({ work: `Read a ${dialect} request, ${at}`, unit: "ms", orca: readingMs(dialect, turns) })
    }
  }
}) satisfies Suite
