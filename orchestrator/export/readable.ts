import { stripVTControlCharacters } from "node:util"
import type { Part, Usage } from "../../spec/conversation.ts"
import { harmless } from "../cli/render/text.ts"
import type { ModelExchange } from "../projections/exchanges.ts"

/** Recorded text for a place that has no colours and takes no control characters. */
export const readable = (text: string): string =>
  harmless(stripVTControlCharacters(text).replace(/\r\n/g, "\n")).toWellFormed()

/** The text of some parts, with a mark where there was anything else. */
export const partsAsText = (parts: readonly Part[]): string =>
  parts
    .flatMap((part) => (part.type === "text" ? part.text : part.type === "reasoning" ? [] : `[${part.type}]`))
    .join("\n")

/** All that the model read, from the cache or not. */
export const inputTokens = ({ input, cacheRead = 0, cacheWrite = 0 }: Usage): number => input + cacheRead + cacheWrite

/** The model that answered, which in a fork is not the one that the agent asked for. */
export const modelOf = ({ request: { data } }: ModelExchange): string => data.served?.by?.model ?? data.model
