import type { JsonObject } from "../json.ts"
import { pathnameOf } from "./index.ts"

const BYTES_PER_TOKEN = 4

/** What TLS interception sees beside model calls: telemetry, feature flags and account look-ups. */
const CALLS_HOME =
  /\/traces\/ingest$|^\/api\/(eval|event_logging|claude_c(ode|li)\w*|oauth|organizations?|directory)\b|^\/(v1\/mcp_servers|mcp-registry)\b|^\/backend-api\/(?!codex\/(responses|models))/

/** Their bodies are new each time, and their answers do not depend on them. */
export const isCallHome = (path: string): boolean => CALLS_HOME.test(pathnameOf(path))

/**
 * For a call that asks nothing of a model (a greeting, a model list, a token count), an answer that will do when the
 * tape holds none. Undefined for every other call.
 */
export function housekeepingAnswer(method: string, path: string, bodyBytes: number): JsonObject | undefined {
  const pathname = pathnameOf(path)
  const tokens = Math.ceil(bodyBytes / BYTES_PER_TOKEN)
  if (method === "HEAD" || method === "OPTIONS" || pathname.endsWith("/api/hello") || isCallHome(path)) return {}
  if (method === "GET" && /\/models\/?$/.test(pathname))
    return { object: "list", data: [], models: [], has_more: false }
  if (method === "GET" && /\/models\/[^:]+$/.test(pathname)) return { object: "model", id: pathname.split("/").at(-1) }
  if (/\/(count_tokens|input_tokens)$/.test(pathname)) return { input_tokens: tokens }
  if (pathname.endsWith(":countTokens")) return { totalTokens: tokens }
  return undefined
}
