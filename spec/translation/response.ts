// Turns a model's response into one of the agent's dialect, as it streams.
import { randomBytes } from "node:crypto"
import { StringDecoder } from "node:string_decoder"
import { createParser } from "eventsource-parser"
import type { ModelRequest, ModelResponse } from "../conversation.ts"
import type { Dialect } from "../dialects/dialect.ts"
import { asObject, asString, type JsonObject, parseJson } from "../json.ts"
import { isEventStream } from "../wire/sse.ts"
import { type Codec, type Delta, deltasOf, type Failure, type Outcome } from "./codec.ts"
import { Forwarder } from "./forwarder.ts"
import type { Settings } from "./portable.ts"
import type { Signer } from "./signatures.ts"
import type { Toolbox } from "./tools.ts"

export interface ResponseTranslator {
  /** It can change until the first bytes have been returned: a 200 may turn out to hold an error. */
  readonly status: number
  readonly contentType: string
  /** Takes decompressed bytes, cut anywhere, and returns what the agent can have so far. */
  push(chunk: Uint8Array): string
  end(): string
  /** What the agent does not get. Complete after `end`. */
  readonly dropped: readonly string[]
}

export interface ResponseJob {
  readonly agent: {
    readonly codec: Codec
    readonly request: ModelRequest
    readonly body: JsonObject
    readonly toolbox: Toolbox
    readonly settings: Settings
    /** It takes its stream as one JSON list. */
    readonly isList: boolean
  }
  readonly model: { readonly codec: Codec; readonly dialect: Dialect; readonly name: string; readonly signer: Signer }
  readonly status: number
}

const KEEP_ALIVE_MS = 5000
const CONTEXT_FULL = /prompt is too long|context[ _](length|window)|input token count.* exceeds|maximum context/i

function failureOf(status: number, { error }: ModelResponse, body: string): Failure {
  const { message, detail } = asObject(parseJson(body))
  const words = error?.message ?? asString(message ?? detail) ?? (body.slice(0, 2000) || `HTTP ${status}`)
  const isContextFull = status !== 429 && CONTEXT_FULL.test(`${error?.type} ${words}`)
  return { status: isContextFull ? 400 : status, message: words, isContextFull }
}

export function translateResponse(job: ResponseJob): ResponseTranslator {
  const { agent, model, status } = job
  const id = randomBytes(12).toString("hex")
  const encoder = agent.codec.encoder({ id, model: model.name, request: agent.request, body: agent.body })
  const forwarder = new Forwarder(job, encoder, id)
  const decode = model.codec.decoder()
  const decoder = new StringDecoder()
  const hasFailed = status < 200 || status >= 300
  const streams = agent.request.stream && !agent.isList && !hasFailed
  let body = ""
  let lastSentAt = Date.now()
  let frames = encoder.start()
  const take = (deltas: readonly Delta[]): void => {
    for (const delta of deltas) frames += forwarder.forward(delta)
  }
  const parser = createParser({ onEvent: ({ data }) => take(decode(asObject(parseJson(data)))) })

  // Only Anthropic's clients know its 529.
  let agentStatus = status === 529 ? 503 : status
  const refuse = (failure: Failure): string => {
    agentStatus = failure.status
    return JSON.stringify(agent.codec.errorBody(failure))
  }

  const finish = (): string => {
    const response = model.dialect.readResponse(body)
    if (hasFailed) return refuse(failureOf(agentStatus, response, body))
    if (isEventStream(body)) parser.feed("\n\n")
    else take(response.parts.flatMap(deltasOf))
    const isEmpty = response.parts.length === 0 && !response.stop
    if (response.error || !response.complete || isEmpty) {
      const why = response.complete ? "holds no answer" : "broke off before its end"
      const failure = failureOf(502, response, `The model's response ${why}.`)
      return streams ? frames + encoder.fail(failure) : refuse(failure)
    }
    if (isEventStream(body)) take(model.codec.lastDeltas?.(response) ?? [])
    const last = forwarder.finish(response.stop)
    const outcome: Outcome = { stop: last.stop, usage: response.usage ?? { input: 0, output: 0 } }
    const ending = encoder.end(outcome)
    if (streams) return frames + last.frames + ending
    return JSON.stringify(agent.isList ? [encoder.whole(outcome)] : encoder.whole(outcome))
  }

  return {
    get status() {
      return agentStatus
    },
    contentType: streams ? "text/event-stream" : "application/json",
    dropped: forwarder.dropped,
    push(chunk) {
      const text = decoder.write(chunk)
      body += text
      if (!hasFailed) parser.feed(text)
      if (!streams) return ""
      if (frames === "" && Date.now() - lastSentAt < KEEP_ALIVE_MS) return ""
      const ready = frames || encoder.keepAlive()
      lastSentAt = Date.now()
      frames = ""
      return ready
    },
    end: finish,
  }
}
