import http from "node:http"
import type { SecureContext } from "node:tls"
import { getProxyForUrl } from "proxy-from-env"

/** Opens requests to one origin. Nothing is connected until the agent makes a call. */
export interface Upstream {
  readonly origin: string
  request(method: string, path: string, rawHeaders: readonly string[]): http.ClientRequest
}

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/
const POOL = { keepAlive: true, noDelay: true, keepAliveMsecs: 30_000 }

/** `hostname` is as in a URL, where an IPv6 address has brackets. */
export const isLoopback = (hostname: string): boolean => LOOPBACK.test(hostname)

/** A company's proxy applies as it would have to the agent. Empty when there is none. */
export const companyProxyFor = (url: URL): string => (isLoopback(url.hostname) ? "" : getProxyForUrl(url.href))

let trust: SecureContext | undefined

/** Made at the first HTTPS call, since reading the roots takes a while. */
async function trustedRoots(): Promise<() => SecureContext> {
  const { createSecureContext } = process.getBuiltinModule("node:tls")
  const { upstreamRoots } = await import("./tls/roots.ts")
  return () => {
    trust ??= createSecureContext({ ca: upstreamRoots(process.env) })
    return trust
  }
}

const basicLogin = ({ username, password }: URL): string =>
  username && `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}`

/** The header that gives a company's proxy the login in its URL, if that has one. */
export const proxyHeaders = (proxy: URL): Record<string, string> =>
  proxy.username ? { "proxy-authorization": basicLogin(proxy) } : {}

/**
 * HTTPS goes through a company's proxy in a tunnel. Plain HTTP is addressed to the proxy itself, and not left to
 * http-proxy-agent, which sends the head of a streamed request twice.
 */
async function firstHop(url: URL): Promise<{ hop: URL; agent?: http.Agent }> {
  const proxy = companyProxyFor(url)
  if (proxy === "") return { hop: url }
  if (url.protocol === "http:") return { hop: new URL(proxy) }
  return { hop: url, agent: new (await import("https-proxy-agent")).default.HttpsProxyAgent(proxy, POOL) }
}

/** Built on `http.request`, because `fetch` gives up on five minutes of silence, and decompresses. */
export async function openUpstream(baseUrl: string): Promise<Upstream> {
  const url = new URL(baseUrl)
  const { hop, agent } = await firstHop(url)
  const client = hop.protocol === "https:" ? process.getBuiltinModule("node:https") : http
  const roots = hop.protocol === "https:" ? await trustedRoots() : undefined
  const login = basicLogin(url)
  const target = {
    protocol: hop.protocol,
    hostname: hop.hostname.replace(/^\[|\]$/g, ""),
    port: hop.port,
    agent: agent ?? new client.Agent(POOL),
    headers: { host: url.host, ...(hop !== url && proxyHeaders(hop)) },
  }
  const prefix = hop === url ? "" : url.origin
  return {
    origin: url.origin,
    request(method, path, rawHeaders) {
      const request = client.request({
        ...target,
        method,
        path: prefix + path,
        ...(roots && { secureContext: roots() }),
      })
      // An agent's `noDelay` does not reach a TLS socket, which would then hold the end of a body back for 40 ms.
      request.setNoDelay(true)
      for (let index = 0; index < rawHeaders.length; index += 2) {
        request.appendHeader(rawHeaders[index] ?? "", rawHeaders[index + 1] ?? "")
      }
      if (login && !request.hasHeader("authorization")) request.setHeader("authorization", login)
      return request
    },
  }
}
