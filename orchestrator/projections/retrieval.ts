// Embeddings and rerank calls, which a replay serves by their content and counts apart from the conversation.
import type { TraceEvent } from "../../spec/events.ts"
import type { Tape } from "../../spec/tape.ts"
import type { RequestBodies } from "../../spec/wire/bodies.ts"
import { type Exchange, exchangesOf, hasFailed } from "./exchanges.ts"

export interface RetrievalReport {
  /** The recorded calls. */
  readonly total: number
  /** The replay's calls that the recording answered. */
  readonly served: number
  /** Those of them that were put together from the inputs of other batches. */
  readonly regrouped: number
  readonly unmatched: number
  /** Recorded calls that succeeded, and of which the replay asked for nothing. */
  readonly unused: number
}

export const isRetrieval = ({ request }: Exchange): boolean =>
  request.type === "http.request" && request.data.retrieval !== undefined

const recordedRetrievals = (events: readonly TraceEvent[]): Exchange[] =>
  exchangesOf(events).filter((exchange) => isRetrieval(exchange) && exchange.response?.data.wire)

export function retrievalTape(events: readonly TraceEvent[], bodies: RequestBodies): Tape["retrieval"] {
  const byEnd = recordedRetrievals(events).sort((a, b) => (a.response?.clock ?? 0) - (b.response?.clock ?? 0))
  return byEnd.map(({ request, response }) => {
    const { wire, status = 0, ending = "complete" } = response?.data ?? {}
    const { route, path } = request.data
    const unkeyed = { lineage: "", after: "", fingerprint: "", sent: {}, housekeeping: false }
    const answer = { headers: {}, body: "", timing: [], ...wire, status, ending }
    return { ...unkeyed, id: request.id, seq: request.seq, route, path, asked: bodies.text(request), response: answer }
  })
}

export function retrievalReport(recorded: readonly TraceEvent[], made: readonly Exchange[]): RetrievalReport {
  const calls = recordedRetrievals(recorded)
  const outcomes = made.filter(isRetrieval).flatMap(({ request }) => request.data.served ?? [])
  const served = outcomes.filter(({ from }) => from === "tape")
  const used = new Set(served.flatMap(({ recorded: id, regroupedFrom }) => regroupedFrom ?? id))
  return {
    total: calls.length,
    served: served.length,
    regrouped: served.filter(({ regroupedFrom }) => regroupedFrom).length,
    unmatched: outcomes.length - served.length,
    unused: calls.filter((call) => !hasFailed(call) && !used.has(call.request.id)).length,
  }
}
