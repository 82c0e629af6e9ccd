import { readFileSync } from "node:fs"
import { expect, test } from "vitest"
import { EVENT_DATA } from "./events.ts"
import { jsonSchemas } from "./json-schema.ts"
import { Manifest } from "./manifest.ts"

const read = (file) => readFileSync(new URL(file, import.meta.url), "utf8")

test.for(Object.entries(jsonSchemas()))("schema/%s is as `npm run schema` writes it", ([file, schema]) => {
  expect(JSON.parse(read(`schema/${file}`))).toEqual(schema)
})

test("FORMAT.md describes every event type and every field of the manifest", () => {
  const names = [...Object.keys(EVENT_DATA), ...Object.keys(Manifest.fields)]
  expect(names.filter((name) => !read("FORMAT.md").includes(`\`${name}\``))).toEqual([])
})
