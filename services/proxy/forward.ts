// Passes one call to its upstream and the response back, a chunk at a time.
import { once } from "node:events"
import type { ClientRequest, IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http"
import { messageOf } from "../../spec/errors.ts"
import type { Ending } from "../../spec/events.ts"
import { LIMITS } from "../../spec/limits.ts"
import { endToEndHeaders } from "../lib/http.ts"
import type { Upstream } from "../lib/upstream.ts"
import { within } from "../lib/wait.ts"
import type { Answer, Call } from "./exchange.ts"
import { freeChunk } from "./free-chunk.ts"
import { breakOff, errorBody, respondWithJson } from "./respond.ts"

export interface Outgoing {
  readonly path: string
  readonly rawHeaders: readonly string[]
  readonly body: Buffer
}

/** Turns a response into another as it streams. */
export interface Conversion {
  /** Settled once it has given its first bytes, or ended. */
  status(): number
  readonly headers: Readonly<Record<string, string>>
  push(chunk: Buffer): Buffer
  end(): Buffer
}

export interface Forwarding {
  readonly upstream: Upstream
  readonly call: Call
  readonly answer: Answer
  readonly request: IncomingMessage
  readonly response: ServerResponse
  /** In a fork: what goes upstream in place of the agent's request, and how the response is turned back. */
  readonly outgoing?: Outgoing
  readonly convert?: (status: number, headers: IncomingHttpHeaders) => Conversion
  /** The whole request has gone upstream, and the model is thinking. */
  onSent(): void
  /** Calls `proceed` when the response may go to the agent. */
  whenReady(proceed: () => void): void
  onEnd(): void
}

export function forward(forwarding: Forwarding): void {
  const { upstream, call, answer, request, response, outgoing, convert, onSent, whenReady, onEnd } = forwarding
  let sent: ClientRequest
  let hasEnded = false
  let isRefused = false

  // An agent stops sending once it is refused, and a request that was kept in part would match nothing in a replay.
  const afterTheRest = (refuse: () => void): void => {
    isRefused = true
    if (request.readableEnded) refuse()
    else void within(REST_OF_REQUEST_MS, once(request.resume(), "end")).then(() => hasEnded || refuse())
  }

  const end = (ending: Ending, failure?: string): void => {
    if (hasEnded) return
    hasEnded = true
    answer.ending = ending
    answer.failure = failure
    onEnd()
  }

  const relay = (incoming: IncomingMessage): void => {
    if (hasEnded) return
    const conversion = convert?.(incoming.statusCode ?? 502, incoming.headers)
    answer.status = incoming.statusCode ?? 502
    answer.headers = conversion?.headers ?? incoming.headers
    if (!conversion) {
      response.writeHead(answer.status, incoming.statusMessage, endToEndHeaders(incoming.rawHeaders))
      if (incoming.readableLength === 0) response.flushHeaders()
    }
    const writeConvertedHead = (): void => {
      if (!conversion || response.headersSent) return
      answer.status = conversion.status()
      response.writeHead(answer.status, conversion.headers)
    }
    const finish = (): void => {
      // What arrived before the connection dropped is still in the buffer.
      for (let chunk = incoming.read(); chunk !== null; chunk = incoming.read()) pass(chunk)
      if (incoming.complete) {
        if (conversion) write(conversion.end())
        writeConvertedHead()
        response.end()
        end("complete")
      } else {
        breakOff(response)
        end("upstream-failed", "The upstream dropped the connection in mid-response.")
      }
    }
    const write = (chunk: Buffer): void => {
      if (chunk.length === 0) return
      writeConvertedHead()
      answer.add(chunk)
      response.write(chunk)
    }
    const pass = (chunk: Buffer): void => write(conversion ? conversion.push(chunk) : chunk)
    // Reading all that is buffered turns a burst of small frames into one write, and delays none of them.
    const pump = (): void => {
      while (!response.writableNeedDrain) {
        const chunk: Buffer | null = incoming.read()
        if (chunk === null) break
        pass(chunk)
      }
    }
    if (incoming.destroyed) {
      finish()
      return
    }
    response.on("drain", pump)
    incoming.on("readable", pump).on("close", finish)
  }

  const send = (): void => {
    const attempt = upstream.request(
      call.method,
      outgoing?.path ?? call.path,
      outgoing?.rawHeaders ?? endToEndHeaders(request.rawHeaders),
    )
    let hasResponse = false
    sent = attempt
    attempt.on("finish", onSent)
    attempt.on("response", (incoming) => {
      hasResponse = true
      incoming.on("error", () => {})
      const proceed = (): void => whenReady(() => relay(incoming))
      if ((incoming.statusCode ?? 0) < 400) proceed()
      else afterTheRest(proceed)
    })
    attempt.on("error", (error: NodeJS.ErrnoException) => {
      if (hasEnded || hasResponse) return
      // A pooled connection that the upstream had already closed is our doing, and the agent must not see it.
      const wasStale = attempt.reusedSocket && (error.code === "ECONNRESET" || error.code === "EPIPE")
      if (wasStale && !call.body.isTruncated && performance.now() - answer.startedAt < STALE_WITHIN_MS) return send()
      const failure = `orca could not reach ${upstream.origin}: ${messageOf(error)}`
      answer.wasUnreachable = UNREACHABLE.test(error.code ?? "")
      afterTheRest(() => {
        respondWithJson(response, answer, 502, errorBody(call, failure))
        end("complete", failure)
      })
    })
    // A copy, since an early response can release the body while this is still being written.
    const arrived = outgoing?.body ?? Buffer.from(call.body.bytes())
    if (arrived.length > 0) attempt.write(arrived)
    if (request.readableEnded) attempt.end()
    else attempt.on("drain", readOn).on("close", readOn)
  }
  const readOn = (): unknown => request.resume()
  request.on("end", () => sent.end())
  request.on("data", (chunk: Buffer) => {
    sent.write(chunk, () => freeChunk(chunk))
    const mostQueued = isRefused ? LIMITS.bodyBytes : MOST_QUEUED_BYTES
    if (sent.writableLength > mostQueued && !sent.destroyed) request.pause()
  })

  response.on("close", () => {
    if (hasEnded) return
    end("client-closed")
    sent.destroy()
  })
  send()
}

const MOST_QUEUED_BYTES = 1 << 20

/** The agent is on this machine or near it, so what has not come by then waits for the response. */
const REST_OF_REQUEST_MS = 2000

/** Nothing listens there, or nothing that can be trusted. Other failures may pass. */
const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|E(HOST|NET)UNREACH|EPROTO)$|CERT/

/** A later reset means that the upstream took the request, and sending it again could cost twice. */
const STALE_WITHIN_MS = 1000
