// Joins the proxy's events back into requests with their responses.
import { type EventOf, isEvent, type TraceEvent } from "../../spec/events.ts"
import { perObject } from "../../spec/json.ts"
import type { Novelty } from "../../spec/matching/question.ts"

type ModelRequestEvent = EventOf<"model.request">
type SetupField = "system" | "tools" | "params"

export interface Exchange {
  readonly request: EventOf<"model.request" | "http.request">
  response?: EventOf<"model.response" | "http.response">
  /** The tool results that the request brought, and the tool calls that the response made. */
  readonly results: EventOf<"tool.result">[]
  readonly calls: EventOf<"tool.call">[]
  /** The exchange whose response the request continues. */
  readonly parent?: ModelExchange
  /** For each of these, the request that last stated it. */
  readonly stated?: Readonly<Record<SetupField, ModelRequestEvent>>
}

export interface ModelExchange extends Exchange {
  readonly request: ModelRequestEvent
  response?: EventOf<"model.response">
  readonly stated: Readonly<Record<SetupField, ModelRequestEvent>>
}

export const isModelExchange = (exchange: Exchange): exchange is ModelExchange =>
  exchange.request.type === "model.request"

export const causeOf = (event: TraceEvent): string => event.causes?.[0] ?? ""

function modelExchange(
  request: ModelRequestEvent,
  parent: ModelExchange | undefined,
  results: Exchange["results"],
): ModelExchange {
  const source = (field: SetupField): ModelRequestEvent =>
    field in request.data || !parent ? request : parent.stated[field]
  return {
    request,
    parent,
    results,
    calls: [],
    stated: { system: source("system"), tools: source("tools"), params: source("params") },
  }
}

/** In the order of their requests. Remembered for as long as the list lives, so a run that has grown needs a new one. */
export const exchangesOf = perObject((events: readonly TraceEvent[]): readonly Exchange[] => {
  const byId = new Map<string, Exchange>()
  const results = new Map<string, EventOf<"tool.result">>()
  const exchanges: Exchange[] = []
  const open = (exchange: Exchange): void => {
    byId.set(exchange.request.id, exchange)
    exchanges.push(exchange)
  }
  for (const event of events) {
    const cause = byId.get(causeOf(event))
    if (isEvent(event, "tool.result")) results.set(event.id, event)
    else if (isEvent(event, "tool.call")) cause?.calls.push(event)
    else if (isEvent(event, "http.request")) open({ request: event, results: [], calls: [] })
    else if (isEvent(event, "model.request")) {
      const parent = byId.get(event.data.continues ?? "")
      const brought = (event.causes ?? []).flatMap((id) => results.get(id) ?? [])
      open(modelExchange(event, parent && isModelExchange(parent) ? parent : undefined, brought))
    } else if (isEvent(event, "model.response", "http.response") && cause) {
      cause.response = event
      byId.set(event.id, cause)
    }
  }
  return exchanges
})

/** The model exchanges, less the calls that the agent made for itself. */
export const turnsOf = (events: readonly TraceEvent[]): ModelExchange[] =>
  exchangesOf(events)
    .filter(isModelExchange)
    .filter(({ request }) => !request.data.housekeeping)

/** The model that answered, which in a fork is not the one that the agent asked for. */
export const modelOf = ({ request: { data } }: ModelExchange): string => data.served?.by?.model ?? data.model

export const noveltyOf = ({ request: { data }, stated, results }: ModelExchange): Novelty => ({
  model: data.model,
  system: stated.system.data.system ?? [],
  tools: stated.tools.data.tools ?? [],
  params: stated.params.data.params ?? {},
  added: data.added,
  revised: data.revised ?? [],
  results: results.map((result) => result.data),
})

export const hasFailed = ({ response }: Exchange): boolean =>
  response !== undefined && (response.data.status >= 400 || response.data.error !== undefined)
