// Over WebSocket each event of a Responses stream is one message. The trace holds them as server-sent events, so that
// one reader, one redactor and one tape serve both transports.
import type { IncomingHttpHeaders } from "node:http"
import { isLastEvent } from "../../../spec/dialects/responses/response.ts"
import { asObject, parseJson } from "../../../spec/json.ts"

const MAY_BE_LAST = /"(error|response\.(completed|done|incomplete|failed))"/

export const asEventFrame = (message: string): Buffer => Buffer.from(`data: ${message.replace(/[\r\n]+/g, " ")}\n\n`)

export const endsResponse = (message: string): boolean =>
  MAY_BE_LAST.test(message) && isLastEvent(asObject(parseJson(message)).type)

/** The headers of a handshake that say something of the calls made over it. */
export const callHeaders = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(
    Object.entries(headers).filter(([name]) => !/^(sec-websocket-|(connection|upgrade|host)$)/.test(name)),
  )
