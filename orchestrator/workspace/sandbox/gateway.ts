// The only way out of a sandbox: relays to orca's own ports, and a web proxy that refuses everything until it is opened.
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http"
import { type AddressInfo, connect, type Server, type Socket } from "node:net"
import { type Duplex, pipeline } from "node:stream"
import { getProxyForUrl } from "proxy-from-env"
import type { BoundSocket } from "../../../services/lib/bound-socket.ts"
import { readIfPresent } from "../../../services/lib/files.ts"
import { proxyHeaders } from "../../../services/lib/upstream.ts"
import type { Environment } from "../../../spec/plugin.ts"
import type { Resident } from "./resident.ts"

const REFUSAL = "orca's sandbox has no network. Pass --allow-network to lift that.\n"
const PROXY_VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"]
const LOOPBACK = "localhost,127.0.0.1,::1"

/** The ports in a table of /proc/net that take connections on loopback. */
const listeningPorts = (table: string): number[] =>
  [...table.matchAll(/^ *\d+: (?:0+|0100007F|0{24}01000000):(\w{4}) \w+:0000 0A /gm)].map(([, port = ""]) =>
    Number.parseInt(port, 16),
  )

function join(near: Duplex, far: Duplex): void {
  near.pipe(far).pipe(near)
  for (const [one, other] of [
    [near, far],
    [far, near],
  ] as const)
    one.on("error", () => other.destroy()).on("close", () => other.end())
}

/** A company's proxy, if this machine has to use one for that address. */
function proxyFor(url: string): { host: string; port: number; headers: Record<string, string> } | undefined {
  const proxy = URL.parse(getProxyForUrl(url))
  if (!proxy) return undefined
  return { host: proxy.hostname, port: Number(proxy.port || 80), headers: proxyHeaders(proxy) }
}

export class Gateway {
  /** How often each address was refused. */
  readonly refused = new Map<string, number>()
  readonly #servers = new Map<number, Server | BoundSocket>()
  readonly #sockets = new Set<Socket>()
  #isOpen = false
  #port = 0

  constructor(private readonly resident: Pick<Resident, "listen" | "bind">) {}

  /** Call after orca's own ports have been relayed, so that it takes none of them. */
  async #startProxy(): Promise<number> {
    const proxy = createServer({ requestTimeout: 0 }, (call, response) => this.#pass(call, response))
    proxy.on("connect", (call, socket, head) => this.#tunnel(call.url ?? "", socket, head))
    return this.#listen(0, (socket) => proxy.emit("connection", socket))
  }

  /** Sends programs to the web proxy, unless they are already sent to one of orca's. */
  async environment(env: Environment): Promise<Environment> {
    this.#port ||= await this.#startProxy()
    const isOurs = (name: string): boolean => this.#servers.has(Number(URL.parse(env[name] ?? "")?.port))
    if (PROXY_VARIABLES.some(isOurs)) return env
    const proxies = Object.fromEntries(PROXY_VARIABLES.map((name) => [name, `http://127.0.0.1:${this.#port}`]))
    return { ...env, ...proxies, ALL_PROXY: undefined, all_proxy: undefined, NO_PROXY: LOOPBACK, no_proxy: LOOPBACK }
  }

  /** Makes a port of this machine's loopback answer on the sandbox's too. */
  async relay(port: number): Promise<void> {
    if (this.#servers.has(port)) return
    const target = { port, host: "localhost", autoSelectFamily: true, noDelay: true, allowHalfOpen: true }
    await this.#listen(port, (socket) => join(Object.assign(socket, { allowHalfOpen: true }), connect(target)))
  }

  async bind(port: number): Promise<BoundSocket | undefined> {
    const socket = await this.resident.bind(port)
    if (socket) this.#servers.set(port, socket)
    return socket
  }

  /** From now on the web is reachable, and so are the servers on this machine's loopback. */
  async open(): Promise<void> {
    this.#isOpen = true
    const ports = ["tcp", "tcp6"].flatMap((table) => listeningPorts(String(readIfPresent(`/proc/net/${table}`))))
    // A port that is taken in the sandbox stays the sandbox's.
    await Promise.allSettled([...new Set(ports)].map((port) => this.relay(port)))
  }

  close(): void {
    for (const server of this.#servers.values()) server.close()
    for (const socket of this.#sockets) socket.destroy()
  }

  async #listen(port: number, serve: (socket: Socket) => void): Promise<number> {
    const server = await this.resident.listen(port)
    const taken = (server.address() as AddressInfo).port
    this.#servers.set(taken, server)
    server.on("connection", (socket) => {
      this.#sockets.add(socket.setNoDelay().on("error", () => {}))
      socket.on("close", () => this.#sockets.delete(socket))
      serve(socket)
    })
    return taken
  }

  #refuse(target: string): void {
    this.refused.set(target, (this.refused.get(target) ?? 0) + 1)
  }

  #pass(call: IncomingMessage, response: ServerResponse): void {
    const url = URL.parse(call.url ?? "")
    if (!this.#isOpen || url?.protocol !== "http:") {
      // Without its query, which may hold a key.
      this.#refuse(`${call.method} ${url ? url.origin + url.pathname : "?"}`)
      response.writeHead(403, { connection: "close" }).end(REFUSAL)
      return
    }
    const proxy = proxyFor(url.href)
    const options = { method: call.method, headers: { ...call.headers, ...proxy?.headers } }
    const onward = proxy ? request({ ...proxy, ...options, path: url.href }) : request(url, options)
    // When either side hangs up, the other must see it.
    onward.on("response", (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {}),
    )
    call.pipe(onward).on("error", () => response.destroy())
  }

  #tunnel(address: string, socket: Duplex, head: Buffer): void {
    const url = URL.parse(`tcp://${address}`)
    if (!this.#isOpen || !url?.port) {
      this.#refuse(address)
      socket.end(`HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n${REFUSAL}`)
      return
    }
    const begin = (far: Duplex, status = 200): void => {
      socket.write(`HTTP/1.1 ${status} Tunnel\r\n\r\n`)
      far.write(head)
      join(socket, far)
    }
    const proxy = proxyFor(`https://${address}`)
    const onward = proxy
      ? request({ ...proxy, method: "CONNECT", path: address })
          .on("connect", (answer, far) => begin(far, answer.statusCode))
          .end()
      : connect(Number(url.port), url.hostname.replace(/^\[|\]$/g, ""), () => begin(onward as Socket))
    onward.on("error", () => socket.destroy())
  }
}
