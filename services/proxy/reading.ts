// Reads a call once, into all that recording and matching need to know of it.
import type { Message, ModelRequest, ModelResponse } from "../../spec/conversation.ts"
import type { Dialect } from "../../spec/dialects/dialect.ts"
import { housekeepingAnswer } from "../../spec/dialects/housekeeping.ts"
import { dialectAt } from "../../spec/dialects/index.ts"
import { History, isWarmUp } from "../../spec/dialects/responses/history.ts"
import { responses } from "../../spec/dialects/responses/index.ts"
import { messageOf } from "../../spec/errors.ts"
import type { JsonObject } from "../../spec/json.ts"
import { markInjected } from "../../spec/matching/injected.ts"
import { Lineage, type Position } from "../../spec/matching/lineage.ts"
import type { Novelty } from "../../spec/matching/question.ts"
import type { MatchRules } from "../../spec/matching/rules.ts"
import { partsOfType, promptOf } from "../../spec/parts.ts"
import { type RetrievalRule, retrievalRuleAt } from "../../spec/retrieval/rules.ts"
import { BodyPool, type PooledBody } from "../../spec/wire/body-pool.ts"
import { decompress } from "../../spec/wire/encoding.ts"
import type { BodyCapture } from "./body-capture.ts"
import type { Call } from "./exchange.ts"

/** What later requests of a conversation need to know of an earlier exchange. */
export interface PastTurn {
  readonly requestId: string
  readonly responseId: string
  readonly conversation: string
  readonly setup: Pick<ModelRequest, "system" | "tools" | "params">
  /** The `tool.call` events of the response, by call id. */
  readonly calls: ReadonlyMap<string, { readonly eventId: string; readonly name: string }>
  /** Set when the tape gave the response. */
  readonly lineage?: string
}

export interface ModelReading {
  readonly dialect: Dialect
  /** The body as the agent sent it. */
  readonly sent: JsonObject
  /** The same object, unless it names an earlier response: then the history is written out, as any provider needs it. */
  readonly body: JsonObject
  readonly request: ModelRequest
  readonly position: Position<PastTurn>
  readonly novelty: Novelty
}

export interface Reading {
  /** Of the decompressed body. Zero when `problem` says why it could not be kept. */
  readonly size: number
  /** The body of a call that is neither a model's nor a retrieval. */
  readonly text?: string
  readonly problem?: string
  readonly pooled: PooledBody
  readonly model?: ModelReading
  readonly retrieval?: RetrievalRule
  readonly housekeeping: boolean
  /** An answer that will do without a model. */
  readonly standIn?: JsonObject
}

/** A body that cannot be decompressed cannot be scanned for secrets, so it is not kept. */
export function decodeBody(body: BodyCapture, encoding: string | undefined): { bytes: Buffer; problem?: string } {
  if (body.isTruncated) return { bytes: Buffer.alloc(0), problem: `at ${body.size} bytes it is past the size limit` }
  try {
    return { bytes: decompress(body.bytes(), encoding) }
  } catch (cause) {
    return { bytes: Buffer.alloc(0), problem: `it could not be decompressed (${messageOf(cause)})` }
  }
}

function noveltyOf(request: ModelRequest, position: Position<PastTurn>, rules: MatchRules): Novelty {
  const withoutResults = (message: Message): Message => ({
    role: message.role,
    parts: message.parts.filter((part) => part.type !== "tool_result"),
  })
  const { model, system, tools, params } = request
  return {
    model,
    system,
    tools,
    params,
    added: position.added
      .map((message) => markInjected(withoutResults(message), rules))
      .filter(({ parts }) => parts.length > 0),
    revised: position.revised.map((message) => markInjected(message, rules)),
    results: position.added.flatMap((message) => partsOfType(message.parts, "tool_result")),
  }
}

const isSideCall = ({ system, added }: Novelty, rules: MatchRules): boolean =>
  rules.sideCalls?.some((pattern) => [...system, promptOf(added)].some((text) => text.search(pattern) >= 0)) ?? false

export class CallReader {
  readonly #history = new History()
  readonly #pool = new BodyPool()
  readonly #lineage = new Lineage<PastTurn>()

  /** `catchUp` must pass every response that the agent has already had in full to `remember`. */
  constructor(
    private readonly rules: MatchRules,
    private readonly catchUp: () => void,
  ) {}

  read(call: Call): Reading {
    const { bytes, problem } = decodeBody(call.body, call.headers["content-encoding"])
    const size = bytes.length
    const pooled = this.#pool.read(bytes)
    const dialect = dialectAt(call.method, call.path)
    const sent = pooled.json ?? {}
    const retrieval = pooled.json && retrievalRuleAt(call.method, call.path, this.rules.retrieval)
    if (retrieval) return { size, pooled, retrieval, housekeeping: false }
    if (call.websocket && isWarmUp(sent)) return { size, text: bytes.toString(), pooled, housekeeping: true }
    if (this.#history.lacks(sent)) this.catchUp()
    const body = this.#history.expand(sent)
    const request = dialect?.readRequest(body, call.path)
    if (!dialect || !request) {
      const standIn = housekeepingAnswer(call.method, call.path, size)
      return { size, text: bytes.toString(), problem, pooled, standIn, housekeeping: standIn !== undefined }
    }
    let position = this.#lineage.locate(request)
    if (position.added.some((message) => message.role === "assistant")) {
      this.catchUp()
      position = this.#lineage.locate(request)
    }
    const novelty = noveltyOf(request, position, this.rules)
    return {
      size,
      pooled,
      model: { dialect, sent, body, request, position, novelty },
      housekeeping: isSideCall(novelty, this.rules),
    }
  }

  /** A warm-up is no turn of the conversation, yet it holds the start of it. */
  rememberIfWarmUp({ pooled: { json } }: Reading, response: Buffer): void {
    if (json && isWarmUp(json)) this.#history.remember(json, responses.readResponse(response.toString()))
  }

  remember(turn: PastTurn, { sent, request, position }: ModelReading, response: ModelResponse): void {
    this.#history.remember(sent, response)
    this.#lineage.remember(turn, request, position, response)
  }
}
