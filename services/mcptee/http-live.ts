// Passes a streamable HTTP server's traffic on unchanged, and reads it on the way.
import type { IncomingMessage, ServerResponse } from "node:http"
import { messageOf } from "../../spec/errors.ts"
import type { JsonObject } from "../../spec/json.ts"
import { readRpc } from "../../spec/mcp.ts"
import { endToEndHeaders } from "../lib/http.ts"
import type { SendToRemote } from "../lib/mcp-remote.ts"
import { onMessages } from "./http-messages.ts"
import type { Journal } from "./journal.ts"

const BAD_GATEWAY = 502

export function passOn(send: SendToRemote, journal: Journal, request: IncomingMessage, response: ServerResponse): void {
  let about: JsonObject | undefined
  const outgoing = send(request.method ?? "POST", endToEndHeaders(request.rawHeaders))
  request.pipe(outgoing)
  onMessages(request, (text) => {
    about = readRpc(text)?.[0]?.body
    journal.text("client", text)
  })
  outgoing.on("response", (incoming) => {
    const code = incoming.statusCode ?? BAD_GATEWAY
    response.writeHead(code, incoming.statusMessage, endToEndHeaders(incoming.rawHeaders))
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
