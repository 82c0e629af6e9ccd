import type { ClientRequest, IncomingMessage } from "node:http"
import type { McpRemote } from "../../spec/mcp.ts"
import { openUpstream } from "./upstream.ts"

/** A streamable HTTP server's one endpoint. */
export interface Endpoint {
  request(method: string, rawHeaders: readonly string[]): ClientRequest
  /** Whether the response moves it to another path, as from `/mcp` to `/mcp/`. Later requests then go there. */
  follows(response: IncomingMessage): boolean
}

const MOST_REDIRECTS = 10

export const isRedirect = (status: number | undefined): boolean => status === 307 || status === 308

export async function openRemote({ url, headers }: McpRemote): Promise<Endpoint | undefined> {
  if (!url) return undefined
  const upstream = await openUpstream(url)
  const visited = [new URL(url)]
  const current = (): URL => visited.at(-1) as URL
  return {
    request(method, rawHeaders) {
      const request = upstream.request(method, current().pathname + current().search, rawHeaders)
      for (const [name, value] of Object.entries(headers)) if (!request.hasHeader(name)) request.setHeader(name, value)
      return request
    },
    follows({ statusCode, headers: { location = "" } }) {
      const next = isRedirect(statusCode) ? URL.parse(location, current().href) : null
      // Another origin must not be sent this one's credentials.
      if (next?.origin !== current().origin || visited.length > MOST_REDIRECTS) return false
      visited.push(next)
      return true
    },
  }
}
