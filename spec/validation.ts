import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { EVENT_DATA } from "./events.ts"
import type { JsonObject } from "./json.ts"
import { perObject } from "./json.ts"

type Checkable = Schema.Codec<unknown, unknown>

const decoderOf = perObject((schema: Checkable) => Schema.decodeUnknownResult(schema))

/** What is wrong with a value, if anything. The value itself is kept, because decoding drops unknown keys. */
export function problemWith(schema: Checkable, value: unknown): string | undefined {
  const result = decoderOf(schema)(value)
  return Result.isFailure(result) ? result.failure.message.replace(/\s+/g, " ").slice(0, 300) : undefined
}

const FIELDS = new Map<string, Map<string, Checkable>>(
  Object.entries(EVENT_DATA).map(([type, schema]) => [type, new Map(Object.entries(schema.fields))]),
)

/** Most fields of most events are absent, and the answer for those is always the same. */
const problemWithAbsence = perObject((schema: Checkable) => problemWith(schema, undefined))

export function problemWithField(type: string, field: string, value: unknown): string | undefined {
  const schema = FIELDS.get(type)?.get(field)
  const problem = schema && (value === undefined ? problemWithAbsence(schema) : problemWith(schema, value))
  return problem && `${field}: ${problem}`
}

/** Checks an event's data, less its spilled fields. An event of a type that format 1 does not define always passes. */
export function problemWithData(type: string, data: JsonObject, spilled: JsonObject = {}): string | undefined {
  for (const field of FIELDS.get(type)?.keys() ?? []) {
    const problem = field in spilled ? undefined : problemWithField(type, field, data[field])
    if (problem) return problem
  }
  return undefined
}
