// Joins an agent's WebSocket to its upstream byte for byte, so that pings, close codes and subprotocols are theirs.
import type { IncomingMessage } from "node:http"
import { type Duplex, pipeline, Transform } from "node:stream"
import { messageOf } from "../../../spec/errors.ts"
import { endToEndHeaders } from "../../lib/http.ts"
import { CallTap } from "./tap.ts"
import type { Upgrade } from "./upgrade.ts"

const HANDSHAKE = ["connection", "Upgrade", "upgrade", "websocket"]

function headOf({ statusCode, statusMessage }: IncomingMessage, headers: readonly string[]): string {
  const lines = headers.map((text, index) => (index % 2 === 0 ? `${text}: ` : `${text}\r\n`))
  return `HTTP/1.1 ${statusCode} ${statusMessage}\r\n${lines.join("")}\r\n`
}

function join(agent: Duplex, model: Duplex, tap: CallTap | undefined): void {
  const held = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const pass = (): void => {
        tap?.modelSent(chunk)
        done(null, chunk)
      }
      if (tap?.ready) void tap.ready.then(pass)
      else pass()
    },
  })
  let ending: "client-closed" | "upstream-failed" | undefined
  for (const event of ["end", "close"]) {
    agent.on(event, () => (ending ??= "client-closed"))
    model.on(event, () => (ending ??= "upstream-failed"))
  }
  agent.pipe(model)
  agent.on("data", (chunk: Buffer) => tap?.agentSent(chunk)).on("close", () => model.destroy())
  pipeline(model, held, agent, () => tap?.close(ending ?? "upstream-failed"))
}

export function relay({ parts, reporter, route, path, upstream, request, socket, isResponses }: Upgrade): void {
  const reportGap = (why: string): void => {
    reporter.report("gap", {
      reason: "websocket",
      message: `A WebSocket passed through unrecorded: ${why}`,
      lost: true,
    })
  }
  // Compressed frames could not be read.
  const headers = endToEndHeaders(request.rawHeaders).filter(
    (_, index, all) => !isResponses || all[index - (index % 2)]?.toLowerCase() !== "sec-websocket-extensions",
  )
  const outgoing = upstream.request("GET", path, [...headers, ...HANDSHAKE])
  socket.on("close", () => outgoing.destroy())
  outgoing.on("error", (cause) => {
    const body = `orca could not reach ${upstream.origin}: ${messageOf(cause)}`
    socket.end(
      `HTTP/1.1 502 Bad Gateway\r\nconnection: close\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
    )
  })
  outgoing.on("response", (refusal) => {
    socket.write(headOf(refusal, [...endToEndHeaders(refusal.rawHeaders), "connection", "close"]))
    pipeline(refusal, socket, () => {})
  })
  outgoing.on("upgrade", (accepted, model, head) => {
    socket.write(headOf(accepted, accepted.rawHeaders))
    model.unshift(head)
    if (!isResponses) reportGap("it is not one of the Responses API.")
    const handshake = { route, path, headers: request.headers }
    const tap = isResponses
      ? new CallTap(parts, handshake, accepted.headers, (cause) => reportGap(cause.message))
      : undefined
    join(socket, model, tap)
  })
  outgoing.end()
}
