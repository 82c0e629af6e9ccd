// Finds what a server did about a client's message in the recording. No I/O here.
import { groupBy } from "../../spec/collections.ts"
import { asObject, type JsonObject, parseJson } from "../../spec/json.ts"
import { Renames } from "../../spec/matching/renames.ts"
import { askedOfServer, kindOf, type McpReply, type McpTape, type McpTurn, metaOf, methodOf } from "../../spec/mcp.ts"
import { fillPlaceholders, hasPlaceholder } from "../../spec/placeholder.ts"
import { rewriteJson } from "../../spec/wire/rewrite.ts"

/** A client may ask these any number of times, and they change nothing. */
const REPEATABLE = /^(initialize|server\/discover|logging\/setLevel|.*\/list)$/

interface Queue {
  readonly turns: readonly McpTurn[]
  next: number
}

const keyOf = (server: string, asked: string): string => `${server}\n${asked}`

/** Edits the text, since parsing would round its large numbers. A result may hold an `id` of the same value. */
function withId(text: string, recorded: unknown, live: unknown): string {
  for (const { 0: field, 1: value, index } of text.matchAll(/"id"\s*:\s*("(?:\\.|[^"\\])*"|[\w.-]+)/g)) {
    if (parseJson(value ?? "") !== recorded) continue
    const edited = `${text.slice(0, index)}"id":${JSON.stringify(live)}${text.slice(index + field.length)}`
    if (asObject(parseJson(edited)).id === live) return edited
  }
  return text
}

/** The recorded message, under the id and progress token of the live request. */
function addressed(text: string, request: JsonObject): string {
  const body = asObject(parseJson(text))
  if (kindOf(body) === "response") return body.id === request.id ? text : withId(text, body.id, request.id)
  const { progressToken } = metaOf(request)
  if (body.method !== "notifications/progress" || progressToken === undefined) return text
  return JSON.stringify({ ...body, params: { ...asObject(body.params), progressToken } })
}

export class McpPlayer {
  readonly #renames: Renames
  readonly #queues = new Map<string, Queue>()
  readonly #redacted: [key: string, queue: Queue][]

  constructor({ turns, renames }: McpTape) {
    this.#renames = new Renames(renames)
    for (const [key, same] of groupBy(turns, (turn) => keyOf(turn.server, turn.asked)))
      this.#queues.set(key, { turns: same, next: 0 })
    this.#redacted = [...this.#queues].filter(([key]) => hasPlaceholder(key))
  }

  /** Equal messages get their replies in recorded order. Undefined when the recording has none left. */
  play(server: string, request: JsonObject): McpReply[] | undefined {
    const asked = this.#renames.toRecorded(askedOfServer(request))
    const queue = this.#queueFor(keyOf(server, asked))
    const turn = queue?.turns[queue.next++] ?? (REPEATABLE.test(methodOf(request)) ? queue?.turns.at(-1) : undefined)
    return turn?.replies.map((reply) =>
      reply.kind === "message"
        ? { ...reply, text: addressed(rewriteJson(reply.text, this.#renames.findRecorded), request) }
        : reply,
    )
  }

  #queueFor(key: string): Queue | undefined {
    const same = this.#queues.get(key)
    if (same) return same
    for (const [recorded, queue] of this.#redacted) {
      const values = queue.next < queue.turns.length ? fillPlaceholders(recorded, key) : undefined
      if (!values) continue
      for (const rename of values) this.#renames.add(rename)
      return queue
    }
    return undefined
  }
}
