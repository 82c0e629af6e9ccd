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

/** A company's proxy applies as it would have to the agent. Empty when there is none. */
export const companyProxyFor = (url: URL): string => (LOOPBACK.test(url.hostname) ? "" : getProxyForUrl(url.href))

let trust: SecureContext | undefined

/** Made at the first HTTPS call, since reading the roots takes a while. */
async function trustedRoots(): Promise<() => SecureContext> {
  const [{ createSecureContext }, { upstreamRoots }] = await Promise.all([import("node:tls"), import("./tls/roots.ts")])
  return () => {
    trust ??= createSecureContext({ ca: upstreamRoots(process.env) })
    return trust
  }
}

async function companyProxy(url: URL): Promise<http.Agent | undefined> {
  const proxy = companyProxyFor(url)
  if (proxy === "") return undefined
  return url.protocol === "https:"
    ? new (await import("https-proxy-agent")).default.HttpsProxyAgent(proxy, POOL)
    : new (await import("http-proxy-agent")).default.HttpProxyAgent(proxy, POOL)
}

/** Built on `http.request`, because `fetch` gives up on five minutes of silence, and decompresses. */
export async function openUpstream(baseUrl: string): Promise<Upstream> {
  const url = new URL(baseUrl)
  const client = url.protocol === "https:" ? (await import("node:https")).default : http
  const agent = (await companyProxy(url)) ?? new client.Agent(POOL)
  const roots = url.protocol === "https:" ? await trustedRoots() : undefined
  const login = url.username && btoa(decodeURIComponent(`${url.username}:${url.password}`))
  const target = { protocol: url.protocol, hostname: url.hostname.replace(/^\[|\]$/g, ""), port: url.port, agent }
  return {
    origin: url.origin,
    request(method, path, rawHeaders) {
      const request = client.request({ ...target, method, path, ...(roots && { secureContext: roots() }) })
      for (let index = 0; index < rawHeaders.length; index += 2) {
        request.appendHeader(rawHeaders[index] ?? "", rawHeaders[index + 1] ?? "")
      }
      if (login && !request.hasHeader("authorization")) request.setHeader("authorization", `Basic ${login}`)
      return request
    },
  }
}
