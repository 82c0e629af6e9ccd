import type { IncomingHttpHeaders } from "node:http"
import type { Ending } from "../../spec/events.ts"
import type { Stamp } from "../lib/bus/reporter.ts"
import { HOP_BY_HOP } from "../lib/http.ts"
import { BodyCapture } from "./body-capture.ts"

/** A request as it came from the agent. */
export interface Call {
  readonly method: string
  readonly route: string
  /** The path and query at the upstream. */
  readonly path: string
  readonly headers: IncomingHttpHeaders
  readonly body: BodyCapture
  /** It was one message on a WebSocket. */
  readonly websocket?: true
}

/** A response as it went to the agent, or as much as has gone so far. */
export class Answer {
  readonly body = new BodyCapture()
  readonly timing: [ms: number, bytes: number][] = []
  readonly startedAt = performance.now()
  status = 0
  headers: IncomingHttpHeaders = {}
  ending: Ending = "complete"
  failure?: string
  wasUnreachable?: boolean
  snapshotLate?: true
  end?: { readonly stamp: Stamp; readonly durationMs: number }
  #elapsed = 0

  add(chunk: Buffer): void {
    this.body.add(chunk)
    if (this.body.isTruncated) return
    const elapsed = Math.round(performance.now() - this.startedAt)
    const last = this.timing.at(-1)
    if (last && elapsed === this.#elapsed) last[1] += chunk.length
    else this.timing.push([elapsed - this.#elapsed, chunk.length])
    this.#elapsed = elapsed
  }
}

export const storedHeaders = (headers: IncomingHttpHeaders): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (HOP_BY_HOP.test(name) ? [] : [[name, String(value)]])),
  )
