import { stripVTControlCharacters } from "node:util"
import type { Part } from "../../spec/conversation.ts"
import { harmless } from "../cli/render/text.ts"

/** Recorded text for a place that has no colours and takes no control characters. */
export const readable = (text: string): string =>
  harmless(stripVTControlCharacters(text).replace(/\r\n/g, "\n")).toWellFormed()

/** The text of some parts, with a mark where there was anything else. */
export const partsAsText = (parts: readonly Part[]): string =>
  parts
    .flatMap((part) => (part.type === "text" ? part.text : part.type === "reasoning" ? [] : `[${part.type}]`))
    .join("\n")
