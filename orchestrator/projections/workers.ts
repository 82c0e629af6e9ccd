import type { Run } from "../../spec/reader.ts"
import { type Exchange, exchangesOf, isModelExchange, noveltyOf } from "./exchanges.ts"
import { isRetrieval } from "./retrieval.ts"

const isPipelineCall = (exchange: Exchange): boolean =>
  isModelExchange(exchange)
    ? !exchange.request.data.housekeeping && noveltyOf(exchange).tools.length === 0
    : isRetrieval(exchange)

/**
 * Whether a program's own workers ran side by side. They write files with no tool call or command to show it, so what
 * the files hold midway is a matter of chance, and only the end can be compared.
 */
export function hasParallelWorkers({ events, manifest }: Run): boolean {
  if (manifest.agent.artifacts?.concurrencyFlag) return true
  const calls = exchangesOf(events).filter(isPipelineCall)
  return calls.some(({ request }, index) => request.clock < (calls[index - 1]?.response?.clock ?? 0))
}
