// A worker's sockets belong to the orchestrator. While a dead worker is being replaced, the agent's calls wait in
// their queue and are not refused, and no other user can take the port and be sent the agent's key.
import * as Effect from "effect/Effect"
import { type BoundSocket, bindSocket, portOf } from "../../services/lib/bound-socket.ts"
import { attempt } from "../attempt.ts"
import type { Enclosure } from "../workspace/enclosure.ts"
import { freePort } from "./routes.ts"

export interface HeldPort {
  readonly port: number
  /** One on this machine and, if the agent has a network of its own, one on that. With none, the worker binds the port. */
  readonly sockets: readonly BoundSocket[]
}

/** The default is any free port of loopback. It is held until the scope closes. */
export const holdPort = Effect.fnUntraced(function* ({
  port: wanted = 0,
  ip,
  enclosure,
}: {
  port?: number
  ip?: string
  enclosure?: Enclosure
} = {}) {
  const outer = yield* Effect.acquireRelease(
    Effect.sync(() => bindSocket(wanted, ip)),
    (socket) => Effect.sync(() => socket?.close()),
  )
  const port = outer ? portOf(outer) : wanted || (yield* attempt(freePort))
  const inner = outer && (yield* attempt(async () => enclosure?.bind(port)))
  const held: HeldPort = { port, sockets: [outer, inner].filter((socket) => socket !== undefined) }
  return held
})
