import type { ServerResponse } from "node:http"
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

/** Drops the connection without ending the response, once what was written has gone out. */
export function breakOff(response: ServerResponse): void {
  response.write("", () => response.socket?.destroySoon())
}
