// Where spans are sent, and with which headers.
import { unescape as percentDecoded } from "node:querystring"
import { misuse } from "../../spec/errors.ts"
import type { Environment } from "../../spec/plugin.ts"

export interface Collector {
  readonly url: URL
  /** The URL without its credentials. */
  readonly shown: string
  readonly headers: readonly (readonly [name: string, value: string])[]
}

const TRACES_PATH = "/v1/traces"

function headerOf(text: string): [string, string] {
  const [, name, value] = text.match(/^\s*([\w-]+)\s*[=:](.*)$/) ?? []
  // The text is left out of the message, because it probably holds a key.
  if (!name || value === undefined) throw misuse("A header for the collector is not in the form NAME=VALUE.")
  return [name.toLowerCase(), value.trim()]
}

/** The environment's headers hold a key for the environment's collector, and go to no other. */
function headersFromEnv(env: Environment, url: URL): string[] {
  const theirs = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT
  if (theirs && URL.parse(theirs)?.origin !== url.origin) return []
  const list = env.OTEL_EXPORTER_OTLP_TRACES_HEADERS || env.OTEL_EXPORTER_OTLP_HEADERS || ""
  return list
    .split(",")
    .filter((entry) => entry.trim() !== "")
    .map((entry) => percentDecoded(entry))
}

export function collectorAt(endpoint: string, headers: readonly string[], env: Environment): Collector {
  const url = URL.parse(endpoint)
  if (!url || !/^https?:$/.test(url.protocol)) throw misuse("--endpoint takes a URL, such as http://localhost:4318.")
  const base = url.pathname.replace(/\/$/, "")
  url.pathname = base.endsWith(TRACES_PATH) ? base : base + TRACES_PATH
  return {
    url,
    shown: url.origin + url.pathname,
    headers: [...new Map([...headersFromEnv(env, url), ...headers].map(headerOf))],
  }
}
