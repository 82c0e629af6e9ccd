import type { IncomingMessage, ServerResponse } from "node:http"
import { messageOf } from "../../spec/errors.ts"
import type { Upstream } from "../lib/upstream.ts"
import { BodyCapture } from "./body-capture.ts"
import { Answer, type Call } from "./exchange.ts"
import type { Fork } from "./fork.ts"
import { type Forwarding, forward } from "./forward.ts"
import { freeChunk } from "./free-chunk.ts"
import type { Playback } from "./playback.ts"
import type { Exchange, Recorder } from "./recorder.ts"
import { errorBody, respondWithJson } from "./respond.ts"

export interface ProxyParts {
  readonly recorder: Recorder
  readonly playback?: Playback
  readonly fork?: Fork
  readonly announce: (exchange: Exchange) => Promise<void>
}

export interface Incoming {
  readonly route: string
  readonly path: string
  readonly upstream: Upstream
  readonly request: IncomingMessage
  readonly response: ServerResponse
}

/** With no tape there is nothing to decide, so the request goes upstream as it arrives and is read afterwards. */
function passThrough({ recorder, announce }: ProxyParts, incoming: Incoming, call: Call): void {
  const answer = new Answer()
  let exchange: Exchange | undefined
  let ready: Promise<void> | undefined
  const begin = (): Exchange => {
    if (exchange) return exchange
    exchange = recorder.begin(call, answer)
    ready = announce(exchange).then(() => {
      ready = undefined
    })
    recorder.requested(exchange)
    return exchange
  }
  forward({
    ...incoming,
    call,
    answer,
    onSent: () => {
      begin()
      recorder.flush()
    },
    whenReady: (proceed) => (ready ? void ready.then(proceed) : proceed()),
    onEnd: () => recorder.answered(begin()),
  })
}

/** For a call that has been read already. Its response waits for `ready`. */
export function forwardExchange(
  { recorder }: ProxyParts,
  incoming: Incoming & Pick<Forwarding, "outgoing" | "convert">,
  exchange: Exchange,
  ready: Promise<void>,
): void {
  forward({
    ...incoming,
    call: exchange.call,
    answer: exchange.answer,
    onSent: () => recorder.flush(),
    whenReady: (proceed) => void ready.then(proceed),
    onEnd: () => recorder.answered(exchange),
  })
}

function consultTape(parts: ProxyParts, playback: Playback, incoming: Incoming, call: Call): void {
  const exchange = parts.recorder.begin(call)
  try {
    if (parts.fork) parts.fork.answer(exchange, incoming)
    else {
      const ready = parts.announce(exchange)
      if (!playback.answer(exchange, incoming.response, ready)) forwardExchange(parts, incoming, exchange, ready)
    }
  } catch (cause) {
    const body = errorBody(call, `orca could not read this request: ${messageOf(cause)}`)
    respondWithJson(incoming.response, exchange.answer, 400, body)
  }
}

/** Takes one call from the agent through the tape, the upstream and the recorder. */
export function handleCall(parts: ProxyParts, incoming: Incoming): void {
  const { request, route, path } = incoming
  const { playback } = parts
  const call: Call = {
    method: request.method ?? "GET",
    route,
    path,
    headers: request.headers,
    body: BodyCapture.reusing(),
  }
  request.on("data", (chunk) => call.body.add(chunk))
  if (playback) request.on("data", freeChunk).on("end", () => consultTape(parts, playback, incoming, call))
  else passThrough(parts, incoming, call)
}
