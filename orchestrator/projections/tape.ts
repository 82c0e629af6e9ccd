import type { TraceEvent } from "../../spec/events.ts"
import { sha256 } from "../../spec/integrity.ts"
import { perObject } from "../../spec/json.ts"
import { askedByCall, askedIn, fingerprintOf, slotsOf } from "../../spec/matching/question.ts"
import { mayBeRenamed, type Rename } from "../../spec/matching/renames.ts"
import { type MatchRules, maskVolatile } from "../../spec/matching/rules.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import type { Milestone, Tape, TapeEntry } from "../../spec/tape.ts"
import { RequestBodies } from "../../spec/wire/bodies.ts"
import { commandsOf } from "./commands.ts"
import { type Exchange, exchangesOf, isModelExchange, type ModelExchange, noveltyOf } from "./exchanges.ts"
import { isRetrieval, retrievalTape } from "./retrieval.ts"

export interface TapeOptions {
  readonly rules: MatchRules
  readonly renames: readonly Rename[]
  readonly onMiss: Tape["onMiss"]
  /** The id of a request to include even if it was never answered. */
  readonly unanswered?: string
}

type Key = Pick<TapeEntry, "lineage" | "after" | "asked" | "fingerprint" | "sent">

/** The exchanges that a replay can serve, but for retrieval calls, which are kept apart. */
export const playableExchanges = (events: readonly TraceEvent[], unanswered?: string): Exchange[] =>
  exchangesOf(events)
    .filter(({ request, response }) => request.id === unanswered || (response && "wire" in response.data))
    .filter((exchange) => !isRetrieval(exchange))

function modelKeys(rules: MatchRules): (exchange: ModelExchange) => Key {
  const keyOf: (exchange: ModelExchange) => Key = perObject((exchange: ModelExchange): Key => {
    const novelty = noveltyOf(exchange)
    const after = exchange.parent ? keyOf(exchange.parent).lineage : ""
    const asked = askedIn(novelty, exchange.parent !== undefined)
    const said = [exchange.calls.map((call) => call.data.callId), textOf(exchange.response?.data.content ?? [])]
    const slots = slotsOf(novelty)
    if (exchange.stated.system === exchange.request) slots.set("system", novelty.system.join("\n"))
    const sent = Object.fromEntries([...slots].filter(([, text]) => mayBeRenamed(text, rules)))
    return { lineage: sha256(JSON.stringify([after, asked, said])).slice(0, 32), after, asked, sent, fingerprint: "" }
  })
  return keyOf
}

function milestonesOf(events: readonly TraceEvent[], exchanges: readonly Exchange[]): Milestone[] {
  const at = (event: TraceEvent | undefined): number => (event?.clock ?? 0) / 1000
  const calls = exchanges.flatMap(({ request, response }, entry): Milestone[] =>
    request.data.housekeeping
      ? []
      : [
          { kind: "request", at: at(request), entry },
          { kind: "response", at: at(response), entry },
        ],
  )
  // A command that no tool call asked for is the agent's own housekeeping, and may not come again.
  const exits = commandsOf(events).flatMap(({ command, result, call }): Milestone[] =>
    call && result && result.data.exitCode !== null
      ? [{ kind: "exit", at: at(result), command: command.data.command }]
      : [],
  )
  return [...calls, ...exits].sort((a, b) => a.at - b.at)
}

/** Folds a run into what the proxy needs to answer in its place. */
export function tapeOf(run: Run, { rules, renames, onMiss, unanswered }: TapeOptions): Tape {
  const exchanges = playableExchanges(run.events, unanswered)
  const bodies = new RequestBodies(run.events)
  const keyOfModelCall = modelKeys(rules)
  const keyOf = (exchange: Exchange): Key => {
    if (isModelExchange(exchange)) return keyOfModelCall(exchange)
    const { method, path } = exchange.request.data
    return {
      lineage: "",
      after: "",
      asked: askedByCall(method, path, bodies.bytes(exchange.request).toString()),
      sent: {},
      fingerprint: "",
    }
  }
  const keys = exchanges.map(keyOf)
  const uses = new Map<string, number>()
  for (const { after, asked } of keys) uses.set(after + asked, (uses.get(after + asked) ?? 0) + 1)

  const entries = exchanges.map((exchange, index): TapeEntry => {
    const { request, response } = exchange
    const key = keys[index] as Key
    const { wire, status = 0, ending = "complete" } = response?.data ?? {}
    // It costs a pass over the system prompt, and matters only between requests with equal keys.
    const needsFingerprint = isModelExchange(exchange) && uses.get(key.after + key.asked) !== 1
    return {
      ...key,
      id: request.id,
      seq: request.seq,
      fingerprint: needsFingerprint ? fingerprintOf(noveltyOf(exchange), (text) => maskVolatile(text, rules)) : "",
      housekeeping: request.data.housekeeping === true,
      by: request.data.served?.by,
      response: { headers: {}, body: "", timing: [], ...wire, status, ending },
    }
  })
  return {
    entries,
    milestones: milestonesOf(run.events, exchanges),
    retrieval: retrievalTape(run.events, bodies),
    websocket: exchanges.find(({ request }) => request.data.websocket)?.response?.data.wire?.headers,
    renames,
    recordedAt: Date.parse(run.manifest.startedAt),
    onMiss,
  }
}
