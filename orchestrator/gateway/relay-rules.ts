// Decides where a relayed call goes, with what credentials, and into which run. No I/O here.
import type { IncomingHttpHeaders } from "node:http"
import { endToEndHeaders } from "../../services/lib/http.ts"
import { misuse } from "../../spec/errors.ts"
import type { Environment } from "../../spec/plugin.ts"
import { ANTHROPIC, GEMINI, OPENAI } from "../adapters/builtin/providers.ts"
import { parseUpstream } from "../session/routes.ts"
import { KEY_SHAPE } from "./keys.ts"

export interface RelayRoute {
  readonly url: string
  /** The provider's key, which the server holds for the team, as a header. */
  readonly credential?: readonly [name: string, value: string]
}

export type RelayRoutes = ReadonlyMap<string, RelayRoute>

const PROVIDERS = new Map([
  ["anthropic", { url: ANTHROPIC, header: "x-api-key", scheme: "" }],
  ["openai", { url: OPENAI, header: "authorization", scheme: "Bearer " }],
  ["gemini", { url: GEMINI, header: "x-goog-api-key", scheme: "" }],
])

const PROVIDER_CREDENTIALS = ["authorization", "x-api-key", "x-goog-api-key"]
const SESSION_HEADERS = ["x-orca-session", "x-claude-code-session-id", "session-id", "session_id"]

/** Each is `NAME` or `NAME=URL`. A provider's key has a variable of its own, so that none is lent out by accident. */
export function relayRoutes(wanted: readonly string[], env: Environment): RelayRoutes {
  return new Map(
    wanted.map((text): [string, RelayRoute] => {
      const [, given = "", url] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? []
      const name = given.toLowerCase()
      const provider = PROVIDERS.get(name)
      if (!provider) throw misuse(`--relay takes ${[...PROVIDERS.keys()].join(", ")}, each alone or as NAME=URL.`)
      const upstream = parseUpstream(name, url ?? provider.url)
      if (upstream.search) throw misuse(`The ${name} base URL must hold no query.`)
      const key = env[`ORCA_RELAY_${name.toUpperCase()}_KEY`]?.trim()
      return [name, { url: upstream.href, credential: key ? [provider.header, provider.scheme + key] : undefined }]
    }),
  )
}

/** An agent can send it in place of its provider's key, or beside that in a header of its own. */
export const keyIn = (headers: IncomingHttpHeaders): string | undefined =>
  KEY_SHAPE.exec(["x-orca-key", ...PROVIDER_CREDENTIALS].map((name) => headers[name]).join(" "))?.[0]

/** The gateway's key never goes upstream. A caller's own provider key does, and otherwise the server's. */
export function upstreamHeaders(rawHeaders: readonly string[], { credential }: RelayRoute): string[] {
  const flat = endToEndHeaders(rawHeaders)
  const kept = flat
    .flatMap((name, index) => (index % 2 === 0 ? [[name.toLowerCase(), flat[index + 1] ?? ""] as const] : []))
    .filter(([name, value]) => !name.startsWith("x-orca-") && !KEY_SHAPE.test(value))
  const hasOwn = kept.some(([name]) => PROVIDER_CREDENTIALS.includes(name))
  return [...kept.flat(), ...(hasOwn ? [] : (credential ?? []))]
}

/** The program that calls, as it names itself. */
export const appOf = (headers: IncomingHttpHeaders): string | undefined =>
  /^[\w.-]{1,64}/.exec(headers["user-agent"] ?? "")?.[0]

/** Calls with the same answer belong in one run. */
export const sessionOf = (keyId: string, headers: IncomingHttpHeaders): string =>
  `${keyId} ${SESSION_HEADERS.map((name) => headers[name]).find(Boolean) ?? appOf(headers)}`

/** The adapter knows which of an agent's calls are housekeeping. */
export const adapterFor = (app = ""): string => /^(claude|codex)/.exec(app)?.[0] ?? "generic-openai"
