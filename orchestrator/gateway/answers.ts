import type { ServerResponse } from "node:http"
import { OrcaError } from "../../spec/errors.ts"

const STATUS: Readonly<Record<string, number>> = {
  usage: 400,
  unauthorized: 401,
  "wrong-scope": 403,
  "uploads-off": 403,
  "not-found": 404,
  "no-such-run": 404,
  exists: 409,
  "too-large": 413,
  "bad-bundle": 422,
  "too-new": 422,
  secrets: 422,
  "no-websocket": 426,
  "rate-limited": 429,
  "upstream-failed": 502,
  busy: 503,
  unhealthy: 503,
}

/** How long a client that is still sending has to read a refusal, before its connection is cut. */
const LINGER_MS = 5000

export const refusal = (reason: string, message: string): OrcaError => new OrcaError({ reason, message })

export const isRefusal = (cause: unknown): cause is OrcaError => cause instanceof OrcaError && cause.reason in STATUS

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" })
  response.end(`${JSON.stringify(body)}\n`)
}

/** What is not a refusal is the server's own trouble, and its details are for the log alone. */
export function sendFailure(response: ServerResponse, cause: unknown): void {
  if (response.headersSent) return void response.destroy()
  const { reason, message } = isRefusal(cause)
    ? cause
    : { reason: "failed", message: "The gateway failed. Its log says why." }
  sendJson(response, STATUS[reason] ?? 500, { error: { reason, message } })
  const request = response.req.resume()
  if (!request.complete) setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref()
}
