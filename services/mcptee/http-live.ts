// Passes a streamable HTTP server's traffic on unchanged, and reads it on the way.
import type { IncomingMessage, ServerResponse } from "node:http"
import { messageOf } from "../../spec/errors.ts"
import type { JsonObject } from "../../spec/json.ts"
import { readRpc } from "../../spec/mcp.ts"
import { endToEndHeaders } from "../lib/http.ts"
import type { Endpoint } from "../lib/mcp-remote.ts"
import { onMessages } from "./http-messages.ts"
import type { Journal } from "./journal.ts"

const BAD_GATEWAY = 502

export function passOn(endpoint: Endpoint, journal: Journal, request: IncomingMessage, response: ServerResponse): void {
  let about: JsonObject | undefined
  const outgoing = endpoint.request(request.method ?? "POST", endToEndHeaders(request.rawHeaders))
  request.pipe(outgoing)
  onMessages(request, (text) => {
    about = readRpc(text)?.[0]?.body
    journal.text("client", text)
  })
  outgoing.on("response", (incoming) => {
    const code = incoming.statusCode ?? BAD_GATEWAY
    // The agent is sent back to us, or it would go on without the tee.
    const headers = endpoint.follows(incoming)
      ? { ...incoming.headers, location: request.url }
      : endToEndHeaders(incoming.rawHeaders)
    response.writeHead(code, incoming.statusMessage, headers)
    if (incoming.readableLength === 0) response.flushHeaders()
    incoming.on("error", () => response.destroy()).pipe(response)
    // A server may decline the GET that opens a stream, and the DELETE that ends a session.
    if (code < 300) onMessages(incoming, (text) => journal.text("server", text))
    else if (request.method === "POST") onMessages(incoming, (text) => journal.note("http", text, { code, about }))
  })
  outgoing.on("error", (error) => {
    if (response.headersSent || response.destroyed) return void response.destroy()
    const message = `orca could not reach the server: ${messageOf(error)}`
    journal.note("http", message, { code: BAD_GATEWAY, about })
    response.writeHead(BAD_GATEWAY).end(message)
  })
  response.on("close", () => response.writableFinished || outgoing.destroy())
}
