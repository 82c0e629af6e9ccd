// Connections that pass unread. Only their host, port and size are recorded.
import { once } from "node:events"
import http from "node:http"
import https from "node:https"
import { connect, type Socket } from "node:net"
import { messageOf } from "../../../spec/errors.ts"
import type { Reporter } from "../../lib/bus/reporter.ts"
import { companyProxyFor, proxyHeaders } from "../../lib/upstream.ts"

export interface Target {
  /** An IPv6 address is in brackets. */
  readonly host: string
  readonly port: number
}

async function throughProxy(proxy: URL, { host, port }: Target): Promise<Socket> {
  const headers = { host: `${host}:${port}`, ...proxyHeaders(proxy) }
  const client = proxy.protocol === "https:" ? https : http
  const request = client.request(proxy.origin, { method: "CONNECT", path: headers.host, headers, agent: false }).end()
  const [{ statusCode }, socket, head] = (await once(request, "connect")) as [http.IncomingMessage, Socket, Buffer]
  if (statusCode !== 200) {
    socket.destroy()
    throw new Error(`The proxy at ${proxy.host} answered ${statusCode}.`)
  }
  socket.unshift(head)
  return socket.setNoDelay(true)
}

async function reach(target: Target): Promise<Socket> {
  const proxy = companyProxyFor(new URL(`https://${target.host}:${target.port}`))
  if (proxy) return throughProxy(new URL(proxy), target)
  const socket = connect({
    host: target.host.replace(/^\[|\]$/g, ""),
    port: target.port,
    noDelay: true,
    allowHalfOpen: true,
  })
  await once(socket, "connect")
  return socket
}

export interface Tally {
  sent: number
  received: number
  /** Reports it, the first time. */
  end(error?: string): void
}

export class Tunnels {
  readonly #open = new Set<Tally>()

  constructor(private readonly reporter: Reporter) {}

  tally(target: Target): Tally {
    const startedAt = performance.now()
    const tally: Tally = {
      sent: 0,
      received: 0,
      end: (error) => {
        if (!this.#open.delete(tally)) return
        const { sent, received } = tally
        const durationMs = Math.round(performance.now() - startedAt)
        this.reporter.report("net.tunnel", { ...target, sent, received, durationMs, error })
      },
    }
    this.#open.add(tally)
    return tally
  }

  /** `answer` tells the agent how its CONNECT went. */
  async open(target: Target, agent: Socket, answer: (status: number) => void): Promise<void> {
    const tally = this.tally(target)
    const remote = await reach(target).catch((cause) => tally.end(messageOf(cause)))
    answer(remote ? 200 : 502)
    if (!remote) return
    const close = (): void => {
      tally.end()
      remote.destroySoon()
      agent.destroySoon()
    }
    if (agent.destroyed) return close()
    agent.on("close", close).pipe(remote)
    remote.on("error", (error) => tally.end(messageOf(error)))
    remote.on("close", close).pipe(agent)
    count(tally, agent, remote)
  }

  /** The run is over, so what is still open is reported as it stands. */
  close(): void {
    for (const tally of this.#open) tally.end()
  }
}

export function count(tally: Tally, outward: NodeJS.EventEmitter | undefined, inward?: NodeJS.EventEmitter): void {
  outward?.on("data", (chunk) => {
    tally.sent += chunk.length
  })
  inward?.on("data", (chunk) => {
    tally.received += chunk.length
  })
}
