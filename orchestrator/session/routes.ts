import { randomBytes } from "node:crypto"
import { once } from "node:events"
import { type AddressInfo, createServer } from "node:net"
import { misuse } from "../../spec/errors.ts"

export type Upstreams = Readonly<Record<string, string | undefined>>

export async function freePort(): Promise<number> {
  const server = createServer()
  await once(server.listen(0, "127.0.0.1"), "listening")
  const { port } = server.address() as AddressInfo
  await once(server.close(), "close")
  return port
}

/** People give a provider's base URL with `/v1` and without. OpenAI's clients need it, and the others add it. */
function asProviderExpects(route: string, url: URL): URL {
  if (route === "openai" && url.pathname === "/") url.pathname = "/v1"
  if (route === "anthropic") url.pathname = url.pathname.replace(/\/v1\/?$/, "")
  if (route === "gemini") url.pathname = url.pathname.replace(/\/v1(beta)?\/?$/, "")
  return url
}

export function parseUpstream(route: string, text: string): URL {
  const url = URL.parse(text.trim())
  if (url?.protocol === "http:" || url?.protocol === "https:") return url
  throw misuse(`The ${route} base URL must begin with http:// or https://.`)
}

/** The base URLs that the agent is given, and the upstream behind each. */
export class Routes {
  readonly secret = randomBytes(16).toString("hex")
  readonly upstreams: Record<string, string> = {}
  anyOrigin = false

  /** `chosen` is what the user asked for. `recorded` applies to a replay that will reach no upstream anyway. */
  constructor(
    readonly port: number,
    private readonly chosen: Upstreams,
    private readonly recorded: Upstreams = {},
    /** Where the agent finds the proxy. */
    readonly origin: string = `http://127.0.0.1:${port}`,
  ) {}

  readonly redirect = (route: string, upstream: string): string => {
    const [provider = route] = route.split(".")
    const chosen = this.chosen[provider]
    const url = chosen
      ? asProviderExpects(provider, parseUpstream(provider, chosen))
      : parseUpstream(route, this.recorded[route] ?? upstream)
    this.upstreams[route] = url.href
    return `${this.origin}/${this.secret}/${route}${url.pathname.replace(/\/+$/, "")}${url.search}`
  }

  readonly redirectAnyOrigin = (): string => {
    this.anyOrigin = true
    return `http://127.0.0.1:${this.port}/${this.secret}/`
  }

  readonly recordedUpstream = (route: string): string | undefined => this.recorded[route]

  /** Without logins or queries, either of which may hold a key. */
  get storable(): Record<string, string> {
    return Object.fromEntries(
      Object.entries(this.upstreams).map(([route, href]) => [route, new URL(href).origin + new URL(href).pathname]),
    )
  }
}
