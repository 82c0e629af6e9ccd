// Records the calls made over one connection, from copies of its frames.
import type { IncomingHttpHeaders } from "node:http"
import type { Writable } from "node:stream"
import * as ws from "ws"
import { LIMITS } from "../../../spec/limits.ts"
import { BodyCapture } from "../body-capture.ts"
import type { Call } from "../exchange.ts"
import type { ProxyParts } from "../handler.ts"
import type { Exchange } from "../recorder.ts"
import { asEventFrame, callHeaders, endsResponse } from "./events.ts"

/** The package exports its frame reader, and its types leave that out. */
const { Receiver } = ws as unknown as { Receiver: new (options: object) => Writable }

const IS_CALL = /"type":\s*"response\.create"/

export class CallTap {
  /** Oldest first. The API answers one call at a time. */
  readonly #open: Exchange[] = []
  readonly #fromAgent: Writable
  readonly #fromModel: Writable
  /** Set while the model's frames have to wait for a snapshot. */
  ready?: Promise<void>

  constructor(
    private readonly parts: ProxyParts,
    private readonly handshake: Omit<Call, "method" | "body">,
    private readonly answerHeaders: IncomingHttpHeaders,
    onUnreadable: (cause: Error) => void,
  ) {
    const receiver = (isServer: boolean, onMessage: (message: Buffer) => void): Writable =>
      new Receiver({ isServer, maxPayload: LIMITS.bodyBytes }).on("message", onMessage).on("error", onUnreadable)
    this.#fromAgent = receiver(true, (message) => this.#begin(message))
    this.#fromModel = receiver(false, (message) => this.#add(message.toString()))
  }

  /** A copy, because the reader unmasks frames in place. */
  agentSent(chunk: Buffer): void {
    if (this.#fromAgent.writable) this.#fromAgent.write(Buffer.from(chunk))
  }

  modelSent(chunk: Buffer): void {
    if (this.#fromModel.writable) this.#fromModel.write(chunk)
  }

  close(ending: "client-closed" | "upstream-failed"): void {
    for (const exchange of this.#open.splice(0)) {
      exchange.answer.ending = ending
      if (ending === "upstream-failed") exchange.answer.failure = "The upstream closed the WebSocket in mid-response."
      this.parts.recorder.answered(exchange)
    }
  }

  #begin(message: Buffer): void {
    if (!IS_CALL.test(message.toString("latin1"))) return
    const { recorder, announce } = this.parts
    const headers = { ...callHeaders(this.handshake.headers), "content-type": "application/json" }
    const call: Call = { ...this.handshake, method: "POST", headers, body: BodyCapture.reusing(), websocket: true }
    call.body.add(message)
    const exchange = recorder.begin(call)
    exchange.answer.status = 200
    exchange.answer.headers = { ...callHeaders(this.answerHeaders), "content-type": "text/event-stream" }
    const ready = announce(exchange).then(() => {
      if (this.ready === ready) this.ready = undefined
    })
    this.ready = ready
    this.#open.push(exchange)
    recorder.requested(exchange)
  }

  #add(message: string): void {
    const [exchange] = this.#open
    exchange?.answer.add(asEventFrame(message))
    if (!exchange || !endsResponse(message)) return
    this.#open.shift()
    this.parts.recorder.answered(exchange)
  }
}
