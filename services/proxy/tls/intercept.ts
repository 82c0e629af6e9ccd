// The proxy as an HTTPS_PROXY. A decrypted call is given the address that a redirected one would have had, and goes
// back into the same server, so that one piece of code records and replays both.
import { type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http"
import type { Socket } from "node:net"
import { messageOf } from "../../../spec/errors.ts"
import { isDecrypted, NO_REPLY_HEADER, proxyLogin, type TlsConfig } from "../../../spec/tls.ts"
import type { Reporter } from "../../lib/bus/reporter.ts"
import { endToEndHeaders } from "../../lib/http.ts"
import { isSameSecret } from "../../lib/secret-address.ts"
import type { Upstream } from "../../lib/upstream.ts"
import { originPool } from "../origins.ts"
import { Decrypter } from "./decrypt.ts"
import { count, type Target, Tunnels } from "./tunnel.ts"

export interface Interception extends TlsConfig {
  readonly server: Server
  readonly secret: string
  /** The proxy's own, by route. Each decrypted host is added as a route. */
  readonly upstreams: Map<string, Upstream>
  readonly reporter: Reporter
  /** Whether anything may leave the machine now. */
  isOnline(): boolean
}

const OFFLINE = "A replay makes no connections."
const ASK_FOR_LOGIN = 'Basic realm="orca"'

const targetOf = (url: URL): Target => ({
  host: url.hostname,
  port: Number(url.port || (url.protocol === "https:" ? 443 : 80)),
})

/** For the `host:port` of a CONNECT. */
const originOf = ({ url }: IncomingMessage, scheme = "https"): URL | null => URL.parse(`${scheme}://${url}`)

export class Interceptor {
  readonly #tunnels: Tunnels
  readonly #decrypter: Decrypter
  readonly #upstreamOf = originPool()
  readonly #distrusted = new Set<string>()

  constructor(private readonly setup: Interception) {
    this.#tunnels = new Tunnels(setup.reporter)
    this.#decrypter = new Decrypter(setup.authority, {
      onCall: (event, connect, request, rest) => {
        const origin = originOf(connect, "encrypted" in request.socket ? "https" : "http") as URL
        void this.#asRoute(origin, request.url ?? "/", request).then(() => setup.server.emit(event, request, ...rest))
      },
      onDistrust: (host) => this.#reportDistrust(host),
    })
  }

  async start(): Promise<this> {
    await this.#decrypter.start()
    this.setup.server.on("connect", (request, socket, head) => this.#onConnect(request, socket as Socket, head))
    return this
  }

  stop(): void {
    this.#decrypter.stop()
    this.#tunnels.close()
  }

  /** Some clients send a proxy the whole URL, and no CONNECT. Returns false for any other request. */
  takes(request: IncomingMessage, response: ServerResponse): boolean {
    const url = /^https?:/.test(request.url ?? "") && URL.parse(request.url ?? "")
    if (!url) return false
    const path = url.pathname + url.search
    const target = targetOf(url)
    const again = (): boolean => this.setup.server.emit("request", request, response)
    if (!this.#isAuthorised(request)) response.writeHead(407, { "proxy-authenticate": ASK_FOR_LOGIN }).end()
    else if (path.startsWith(`/${this.setup.secret}/`)) {
      request.url = path
      again()
    } else if (this.#decrypts(target)) void this.#asRoute(url, path, request).then(again)
    else void this.#passUnread(url, request, response)
    return true
  }

  #decrypts = ({ host, port }: Target): boolean => isDecrypted(this.setup.hosts, host, port)

  #isAuthorised({ headers }: IncomingMessage): boolean {
    const given = headers["proxy-authorization"]?.replace(/^basic +/i, "") ?? ""
    return isSameSecret(given, proxyLogin(this.setup.secret))
  }

  async #asRoute(origin: URL, path: string, request: IncomingMessage): Promise<void> {
    const { redirects, upstreams, secret } = this.setup
    const base = redirects[origin.host] ?? origin.origin
    upstreams.set(origin.host, await this.#upstreamOf(base))
    request.url = `/${secret}/${origin.host}${new URL(base).pathname.replace(/\/$/, "")}${path}`
  }

  #onConnect(request: IncomingMessage, socket: Socket, head: Buffer): void {
    socket.on("error", () => {})
    const answer = (status: number): void => {
      const login = status === 407 ? `Proxy-Authenticate: ${ASK_FOR_LOGIN}\r\n` : ""
      const rest = status === 200 ? "" : `${login}Content-Length: 0\r\nConnection: close\r\n`
      if (!request.headers[NO_REPLY_HEADER]) socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${rest}\r\n`)
      if (status !== 200) socket.destroySoon()
    }
    const origin = originOf(request)
    if (!origin || !this.#isAuthorised(request)) {
      answer(origin ? 407 : 400)
      return
    }
    const target = targetOf(origin)
    socket.unshift(head)
    if (["127.0.0.1", "localhost"].includes(target.host) && target.port === socket.localPort) {
      // A client that sends even its redirected calls through its proxy.
      answer(200)
      this.setup.server.emit("connection", socket)
    } else if (this.#decrypts(target)) {
      answer(200)
      // The library takes the host from here, and a certificate must name it as the URL parser does.
      request.url = `${target.host}:${target.port}`
      socket.once("data", (first) => this.#decrypter.accept(request, socket, first))
    } else if (this.setup.isOnline()) void this.#tunnels.open(target, socket, answer)
    else {
      this.#tunnels.tally(target).end(OFFLINE)
      answer(403)
    }
  }

  async #passUnread(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const tally = this.#tunnels.tally(targetOf(url))
    const fail = (status: number, why: string): void => {
      tally.end(why)
      if (response.headersSent) response.destroy()
      else response.writeHead(status).end(why)
    }
    if (!this.setup.isOnline()) return fail(403, OFFLINE)
    const upstream = await this.#upstreamOf(url.origin)
    const outgoing = upstream.request(
      request.method ?? "GET",
      url.pathname + url.search,
      endToEndHeaders(request.rawHeaders),
    )
    outgoing.on("error", (error) => fail(502, messageOf(error)))
    outgoing.on("response", (incoming) => {
      response.writeHead(incoming.statusCode ?? 502, endToEndHeaders(incoming.rawHeaders))
      incoming.on("error", (error) => fail(502, messageOf(error))).pipe(response)
      count(tally, undefined, incoming)
    })
    response.on("close", () => {
      tally.end()
      if (!response.writableFinished) outgoing.destroy()
    })
    request.pipe(outgoing)
    count(tally, request)
  }

  #reportDistrust(host: string): void {
    if (this.#distrusted.has(host)) return
    this.#distrusted.add(host)
    const message = `The agent refused orca's certificate for ${host}. It pins its roots, or reads none of the CA variables.`
    this.setup.reporter.report("gap", { reason: "tls-distrust", message })
  }
}
