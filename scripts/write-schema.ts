import { writeFileSync } from "node:fs"
import { jsonSchemas } from "../spec/json-schema.ts"

for (const [file, schema] of Object.entries(jsonSchemas())) {
  writeFileSync(`spec/schema/${file}`, `${JSON.stringify(schema, null, 2)}\n`)
}
