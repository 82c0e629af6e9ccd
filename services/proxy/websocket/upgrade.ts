import type { IncomingMessage } from "node:http"
import type { AddressInfo } from "node:net"
import type { Duplex } from "node:stream"
import { dialectAt } from "../../../spec/dialects/index.ts"
import type { Tape } from "../../../spec/tape.ts"
import type { Reporter } from "../../lib/bus/reporter.ts"
import type { Upstream } from "../../lib/upstream.ts"
import type { ProxyParts } from "../handler.ts"

export interface Upgrade {
  readonly parts: ProxyParts
  readonly reporter: Reporter
  /** Where the proxy itself listens. */
  readonly proxy: AddressInfo
  readonly route: string
  readonly path: string
  readonly upstream: Upstream
  readonly request: IncomingMessage
  readonly socket: Duplex
  readonly isResponses: boolean
}

export const refuseUpgrade = (socket: Duplex, status: string): void => {
  socket.end(`HTTP/1.1 ${status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`)
}

export async function handleUpgrade(given: Omit<Upgrade, "isResponses">, tape: Tape | undefined): Promise<void> {
  const { request, socket, path } = given
  const upgrade = { ...given, isResponses: dialectAt("POST", path)?.name === "responses" }
  if (!tape) return (await import("./relay.ts")).relay(upgrade)
  // Codex words its HTTP calls a little differently, so where they may reach a model it had better make them itself.
  const prefersHttp = tape.onMiss === "live" && String(request.headers.originator).startsWith("codex")
  if (upgrade.isResponses && tape.websocket && !prefersHttp)
    return (await import("./bridge.ts")).bridge(upgrade, tape.websocket)
  // A 426 makes Codex fall back at once, where any other status costs it seconds of retries.
  refuseUpgrade(socket, "426 Upgrade Required")
}
