// Sums of token counts.
import type { Usage } from "./conversation.ts"

/** All that the model read, from the cache or not. OpenAI and Google report this sum as the prompt's tokens. */
export const promptTokens = ({ input, cacheRead = 0, cacheWrite = 0 }: Usage): number => input + cacheRead + cacheWrite

export function sumOfUsage(usages: readonly Usage[]): Required<Usage> {
  const total = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, reasoning: 0 }
  for (const usage of usages) for (const kind of Object.keys(total) as (keyof Usage)[]) total[kind] += usage[kind] ?? 0
  return total
}
