// What the four readers and writers of request parameters share.
import { asArray, asString, type JsonObject } from "../json.ts"
import { lose } from "./models.ts"
import type { Losses } from "./portable.ts"

const isSet = (value: unknown): boolean =>
  value !== null && value !== undefined && value !== false && value !== 0 && JSON.stringify(value) !== "[]"

/** Lists each parameter that is set and was not read. */
export function loseRest(rest: JsonObject, losses: Losses, prefix = ""): void {
  for (const [name, value] of Object.entries(rest)) if (isSet(value)) losses.add(`the parameter ${prefix}${name}`)
}

export const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : asArray(value).flatMap((item) => asString(item) ?? [])

/** The value when the model takes that parameter. Otherwise it is a loss, unless it is what the model does anyway. */
export function ifTaken<Value>(
  isTaken: boolean,
  name: string,
  value: Value | undefined,
  losses: Losses,
): Value | undefined {
  if (isTaken || value === undefined) return value
  return value === null || value === 1 ? undefined : lose(losses, `the parameter ${name}`)
}

export const isAnyJson = (schema: JsonObject): boolean => Object.keys(schema).length === 0

export const jsonInstruction = (schema: JsonObject): string =>
  `Answer with one JSON value and nothing else.${isAnyJson(schema) ? "" : ` It must fit this JSON Schema: ${JSON.stringify(schema)}`}`

/** Stands in for a provider's JSON mode. */
export function insteadOfJsonMode(schema: JsonObject, losses: Losses): string {
  losses.add("the enforcement of JSON output")
  return jsonInstruction(schema)
}
