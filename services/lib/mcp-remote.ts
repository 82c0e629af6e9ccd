import type { ClientRequest } from "node:http"
import type { McpRemote } from "../../spec/mcp.ts"
import { openUpstream } from "./upstream.ts"

export type SendToRemote = (method: string, rawHeaders: readonly string[]) => ClientRequest

/** Opens requests to a streamable HTTP server's one endpoint. */
export async function openRemote({ url, headers }: McpRemote): Promise<SendToRemote | undefined> {
  if (!url) return undefined
  const upstream = await openUpstream(url)
  const { pathname, search } = new URL(url)
  return (method, rawHeaders) => {
    const request = upstream.request(method, pathname + search, rawHeaders)
    for (const [name, value] of Object.entries(headers)) if (!request.hasHeader(name)) request.setHeader(name, value)
    return request
  }
}
