// What reading and translating one request cost, late in a conversation and in one a tenth as long.

import { BodyCapture } from "../../services/proxy/exchange.ts"
import { CallReader } from "../../services/proxy/reading.ts"
import type { WireDialect } from "../../spec/fork.ts"
import { type AgentRequest, translate } from "../../spec/translation/index.ts"
import { median, timeMs } from "../lib/measure.ts"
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

async function medianMs(work: (round: number) => unknown): Promise<number> {
  const times: number[] = []
  for (let round = 0; round < ROUNDS; round++) times.push(await timeMs(() => work(round)))
  return median(times)
}

/** Each request is one turn longer than the one before it, as an agent's are. */
function readingMs(dialect: WireDialect, turns: number): Promise<number> {
  const reader = new CallReader({}, () => {})
  const calls = Array.from({ length: ROUNDS }, (_, round) => {
    const translation = translate(conversation(turns + round), { dialect, model: MODELS[dialect] })
    const body = new BodyCapture()
    body.add(translation?.body ?? Buffer.alloc(0))
    return { method: "POST", route: dialect, path: translation?.endpoint ?? "", headers: {}, body }
  })
  return medianMs((round) => calls[round] && reader.read(calls[round]))
}

export default (async (report) => {
  for (const dialect of ["chat", "responses", "gemini"] as const) {
    for (const turns of [100, 1000]) {
      const request = conversation(turns)
      const translating = await medianMs(() => translate(request, { dialect, model: MODELS[dialect] }))
      const at = `turn ${turns.toLocaleString("en")}`
      report({ work: `Translate an Anthropic request to ${dialect}, ${at}`, unit: "ms", orca: translating })
      report({ work: `Read a ${dialect} request, ${at}`, unit: "ms", orca: await readingMs(dialect, turns) })
    }
  }
}) satisfies Suite
