import { asArray, asObject, type JsonObject } from "../../../spec/plugin.ts"

/** The handlers under `hooks`. Most agents group them by event and then by matcher, and Copilot by event alone. */
export const hooksIn = ({ hooks }: JsonObject): JsonObject[] =>
  Object.values(asObject(hooks))
    .flatMap((groups) => asArray(groups))
    .flatMap((group) => asObject(group).hooks ?? group)
    .map(asObject)

export const nameHook = ({ command, bash, url, type }: JsonObject): string =>
  `the hook ${command ?? bash ?? url ?? type}`

export const nameServer = (name: string): string => `the MCP server "${name}"`
