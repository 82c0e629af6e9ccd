// What a run paid for. A response from the tape cost nothing, so a fork counts only its live part.
import type { Run } from "../../spec/reader.ts"
import type { PricedCall, Prices } from "../models/prices.ts"
import { exchangesOf, hasFailed, isModelExchange, type ModelExchange } from "./exchanges.ts"

export const wasLive = ({ request }: ModelExchange): boolean => (request.data.served?.from ?? "live") === "live"

export function pricedCall({ manifest }: Pick<Run, "manifest">, { request }: ModelExchange): PricedCall {
  const { served, model, route } = request.data
  return {
    model: served?.by?.model ?? model,
    origin: served?.by?.origin ?? manifest.routes[route] ?? route,
    quoted: served?.by?.isMain ? manifest.fork?.price : undefined,
    time: request.time,
  }
}

/** Null when the model has no price, or an answer came without its token counts. */
export function exchangeCost(run: Pick<Run, "manifest">, exchange: ModelExchange, prices: Prices): number | null {
  const { response } = exchange
  if (!wasLive(exchange) || !response) return 0
  if (!response.data.usage) return hasFailed(exchange) || response.data.ending !== "complete" ? 0 : null
  return prices.cost(pricedCall(run, exchange), response.data.usage)
}

/** One unknown part makes the sum unknown. */
export const sumOfCosts = (costs: readonly (number | null)[]): number | null =>
  costs.reduce<number | null>((sum, cost) => (sum === null || cost === null ? null : sum + cost), 0)

export const runCost = (run: Run, prices: Prices): number | null =>
  sumOfCosts(
    exchangesOf(run.events)
      .filter(isModelExchange)
      .map((exchange) => exchangeCost(run, exchange, prices)),
  )
