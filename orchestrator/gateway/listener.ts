// The gateway's port: opening it safely, and closing it without cutting anybody off.
import { once } from "node:events"
import { readFileSync } from "node:fs"
import http, { type IncomingMessage, type ServerResponse } from "node:http"
import https from "node:https"
import { type AddressInfo, isIPv6 } from "node:net"
import { resolve } from "node:path"
import { isLoopback } from "../../services/lib/upstream.ts"
import { messageOf, misuse } from "../../spec/errors.ts"

const USUAL_PORT = 7420
const GRACE_MS = 25_000
/** An upload or a model's answer may take any time. The keep-alive outlasts a load balancer's usual minute. */
const TIMEOUTS = { requestTimeout: 0, headersTimeout: 30_000, keepAliveTimeout: 65_000, noDelay: true }

export interface PortOptions {
  /** The default is loopback. */
  readonly bind?: string
  readonly port?: number
  /** PEM files, with which it serves HTTPS. */
  readonly tlsCert?: string
  readonly tlsKey?: string
  /** Something in front ends TLS, so plain HTTP may be served beyond loopback. */
  readonly behindTls?: boolean
}

export interface Listener {
  readonly url: string
  /** Takes no new request, and lets those under way finish. */
  close(): Promise<void>
}

const hostOf = (address: string): string => (isIPv6(address) ? `[${address}]` : address)

function serverFor(cwd: string, bind: string, { tlsCert, tlsKey, behindTls }: PortOptions): http.Server {
  if (!tlsCert !== !tlsKey) throw misuse("--tls-cert and --tls-key go together.")
  if (tlsCert && tlsKey) {
    try {
      return https.createServer({
        ...TIMEOUTS,
        cert: readFileSync(resolve(cwd, tlsCert)),
        key: readFileSync(resolve(cwd, tlsKey)),
      })
    } catch (cause) {
      throw misuse(`Cannot use --tls-cert and --tls-key: ${messageOf(cause)}`)
    }
  }
  if (behindTls || isLoopback(hostOf(bind))) return http.createServer(TIMEOUTS)
  throw misuse(`On ${bind}, keys would cross the network in the clear. Give --tls-cert and --tls-key, or --behind-tls.`)
}

export async function listen(
  cwd: string,
  options: PortOptions,
  handle: (response: ServerResponse) => Promise<void>,
): Promise<Listener> {
  const { bind = "127.0.0.1", port = USUAL_PORT } = options
  const server = serverFor(cwd, bind, options)
  const underWay = new Set<Promise<unknown>>()
  const onRequest = (_request: IncomingMessage, response: ServerResponse): void => {
    if (!server.listening) response.setHeader("connection", "close")
    const sent = new Promise((done) => response.on("close", done))
    const work = Promise.all([handle(response), sent]).finally(() => underWay.delete(work))
    underWay.add(work)
  }
  // With its own listener for `Expect`, a refusal is sent before the body is.
  server.on("request", onRequest).on("checkContinue", onRequest)
  try {
    await once(server.listen(port, bind), "listening")
  } catch (cause) {
    throw misuse(`Cannot listen on ${bind}, port ${port}: ${messageOf(cause)}`)
  }
  const bound = server.address() as AddressInfo
  return {
    url: `${options.tlsCert ? "https" : "http"}://${hostOf(bound.address)}:${bound.port}`,
    async close() {
      server.close()
      const overdue = setTimeout(() => server.closeAllConnections(), GRACE_MS)
      while (underWay.size > 0) await Promise.all(underWay)
      clearTimeout(overdue)
      server.closeAllConnections()
    },
  }
}
