import type { IncomingMessage } from "node:http"
import { StringDecoder } from "node:string_decoder"
import { createParser } from "eventsource-parser"
import { messageOf } from "../../spec/errors.ts"
import { LIMITS } from "../../spec/limits.ts"
import { decompress } from "../../spec/wire/encoding.ts"

const isEventStream = ({ headers }: IncomingMessage): boolean => /event-stream/i.test(headers["content-type"] ?? "")

/** Calls back with each message of a body as it passes: one for JSON, and one an event for a stream. */
export function onMessages(body: IncomingMessage, handle: (text: string) => void): void {
  const encoding = body.headers["content-encoding"]
  const parser = createParser({ onEvent: ({ data }) => data !== "" && handle(data) })
  if (isEventStream(body) && !encoding) {
    const decoder = new StringDecoder()
    body.on("data", (chunk) => parser.feed(decoder.write(chunk)))
    return
  }
  const chunks: Buffer[] = []
  let size = 0
  const whole = (): string => {
    try {
      if (size > LIMITS.bodyBytes) throw new RangeError("it is past the size limit")
      return decompress(Buffer.concat(chunks), encoding).toString()
    } catch (cause) {
      return `A body passed here but was not kept: ${messageOf(cause)}`
    }
  }
  body.on("data", (chunk) => {
    size += chunk.length
    if (size <= LIMITS.bodyBytes) chunks.push(chunk)
  })
  body.on("end", () => (isEventStream(body) ? parser.feed(whole()) : handle(whole())))
}
