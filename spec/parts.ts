import type { Message, Part } from "./conversation.ts"

export const partsOfType = <Type extends Part["type"]>(
  parts: readonly Part[],
  type: Type,
): Extract<Part, { type: Type }>[] => parts.filter((part): part is Extract<Part, { type: Type }> => part.type === type)

export const textOf = (parts: readonly Part[]): string =>
  partsOfType(parts, "text")
    .map((part) => part.text)
    .join("\n")

/** What a person or the calling program wrote in these messages. */
export const promptOf = (messages: readonly Message[]): string =>
  textOf(
    messages
      .filter((message) => message.role === "user")
      .flatMap((message) => partsOfType(message.parts, "text"))
      .filter((part) => !part.injected),
  ).trim()
