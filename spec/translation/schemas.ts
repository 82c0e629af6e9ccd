// Brings a JSON Schema to what every provider takes.
import { asArray, asObject, isObject, type JsonObject, omit } from "../json.ts"
import type { Losses } from "./portable.ts"

const SCHEMA_MAPS = ["properties", "patternProperties", "$defs", "definitions"]
const SUBSCHEMAS = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not"]
const NOT_AT_TOP = ["anyOf", "oneOf", "allOf", "enum", "const", "not"]
/** Gemini's clients write these numbers as text. */
const COUNTS = /^(min|max)(Items|Length|Properties)$/

const mapValues = (object: unknown, map: (value: unknown) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(asObject(object)).map(([key, value]) => [key, map(value)]))

/** Applies `change` to a schema and to every schema inside it, innermost first. */
export function mapSchemas(schema: unknown, change: (schema: JsonObject) => JsonObject): unknown {
  if (Array.isArray(schema)) return schema.map((inner) => mapSchemas(inner, change))
  if (!isObject(schema)) return schema
  const inner = Object.entries(schema).map(([key, value]) => {
    if (SCHEMA_MAPS.includes(key)) return [key, mapValues(value, (one) => mapSchemas(one, change))]
    return [key, SUBSCHEMAS.includes(key) ? mapSchemas(value, change) : value]
  })
  return change(Object.fromEntries(inner))
}

/** Undoes Gemini's OpenAPI flavour, and gives each array the `items` that OpenAI demands. */
function standardise({ nullable, $schema, propertyOrdering, ...schema }: JsonObject): JsonObject {
  const counts = Object.entries(schema).flatMap(([key, value]) => (COUNTS.test(key) ? [[key, Number(value)]] : []))
  const type = typeof schema.type === "string" ? schema.type.toLowerCase() : undefined
  return {
    ...schema,
    ...Object.fromEntries(counts),
    ...(type && { type: nullable === true ? [type, "null"] : type }),
    ...(type === "array" && { items: schema.items ?? {} }),
  }
}

export const standardSchema = (schema: unknown): JsonObject => asObject(mapSchemas(schema, standardise))

/** A tool's input must be a plain object at the top, so the properties of any alternatives there are merged. */
export function inputSchema(parameters: unknown, tool: string, losses: Losses): JsonObject {
  const schema = standardSchema(parameters)
  const branches = ["anyOf", "oneOf", "allOf"].flatMap((key) => asArray(schema[key]))
  if (NOT_AT_TOP.some((key) => key in schema)) losses.add(`the alternatives at the top of the schema of ${tool}`)
  const properties = Object.assign({}, ...[...branches, schema].map((branch) => asObject(branch).properties))
  return { ...omit(schema, NOT_AT_TOP), type: "object", properties }
}
