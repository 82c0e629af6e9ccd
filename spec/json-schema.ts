import * as Schema from "effect/Schema"
import { EVENT_DATA, StoredEvent } from "./events.ts"
import { Manifest } from "./manifest.ts"

function toJsonSchema(title: string, source: Schema.Top): object {
  const { schema, definitions } = Schema.toJsonSchemaDocument(source, { onExcessProperty: "ignore" })
  return { $schema: "https://json-schema.org/draft/2020-12/schema", title, ...schema, $defs: definitions }
}

/** The published JSON Schemas, by file name. */
export const jsonSchemas = (): Record<string, object> => ({
  "manifest.json": toJsonSchema("manifest.json", Manifest),
  "event.json": toJsonSchema("One line of events.jsonl", StoredEvent),
  "event-data.json": toJsonSchema("The data of each type of event", Schema.Struct(EVENT_DATA)),
})
