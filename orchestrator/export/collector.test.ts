import { expect, test } from "vitest"
import { collectorAt } from "./collector.ts"

test.each([
  ["http://localhost:4318", "http://localhost:4318/v1/traces"],
  ["http://localhost:6006/v1/traces/", "http://localhost:6006/v1/traces"],
  ["https://public:secret@host.example/otel?key=secret", "https://host.example/otel/v1/traces"],
])("%s is shown as %s", (endpoint, shown) => {
  expect(collectorAt(endpoint, [], {}).shown).toBe(shown)
})

test("a flag's header replaces the environment's, in either spelling", () => {
  const env = { OTEL_EXPORTER_OTLP_HEADERS: "Authorization=old, x-team=a%2Cb," }
  expect(collectorAt("http://localhost:4318", ["authorization: Basic a=="], env).headers).toEqual([
    ["authorization", "Basic a=="],
    ["x-team", "a,b"],
  ])
})

test("a mistake is named without repeating a key", () => {
  expect(() => collectorAt("localhost:4318", [], {})).toThrow("--endpoint takes a URL")
  expect(() => collectorAt("http://localhost", ["Bearer secret"], {})).toThrow(/^(?!.*secret).*NAME=VALUE/)
})
