// The proxy's sockets belong to the orchestrator. While a dead proxy is being replaced, the agent's calls wait in
// their queue and are not refused, and no other user can take the port and be sent the agent's key.
import * as Effect from "effect/Effect"
import { type BoundSocket, bindLoopback, portOf } from "../../services/lib/bound-socket.ts"
import { attempt } from "../attempt.ts"
import type { Enclosure } from "../workspace/enclosure.ts"

export interface HeldPort {
  readonly port: number
  /** One on this machine's loopback and, if the agent has a network of its own, one on that. */
  readonly sockets: readonly BoundSocket[]
}

/** Undefined where a socket cannot be handed to a child. The proxy then binds a port itself. */
export const holdPort = Effect.fnUntraced(function* (enclosure: Enclosure | undefined) {
  const outer = yield* Effect.acquireRelease(
    Effect.sync(() => bindLoopback(0)),
    (socket) => Effect.sync(() => socket?.close()),
  )
  if (!outer) return undefined
  const port = portOf(outer)
  const inner = yield* attempt(async () => enclosure?.bind(port))
  const held: HeldPort = { port, sockets: inner ? [outer, inner] : [outer] }
  return held
})
