import type { ServerResponse } from "node:http"
import type { Duplex } from "node:stream"
import { chat } from "../../spec/dialects/chat/index.ts"
import { dialectAt } from "../../spec/dialects/index.ts"
import type { JsonObject } from "../../spec/json.ts"
import type { Answer, Call } from "./exchange.ts"

export function respondWithJson(
  response: ServerResponse,
  answer: Answer,
  status: number,
  body: JsonObject,
  headers: Readonly<Record<string, string>> = {},
): void {
  const bytes = Buffer.from(JSON.stringify(body))
  answer.status = status
  answer.headers = { ...headers, "content-type": "application/json" }
  answer.add(bytes)
  response.writeHead(status, { ...answer.headers, "content-length": bytes.length }).end(bytes)
}

/** An error in the form that the caller's SDK shows to its user. */
export const errorBody = (call: Call, message: string): JsonObject =>
  (dialectAt(call.method, call.path) ?? chat).errorBody(message)

/** A 426 makes Codex fall back to HTTP at once, where any other status costs it seconds of retries. */
export function declineUpgrade(socket: Duplex): void {
  socket.on("error", () => {}).end("HTTP/1.1 426 Upgrade Required\r\nconnection: close\r\ncontent-length: 0\r\n\r\n")
}

/** Drops the connection without ending the response, once what was written has gone out. */
export function breakOff(response: ServerResponse): void {
  response.write("", () => response.socket?.destroySoon())
}
