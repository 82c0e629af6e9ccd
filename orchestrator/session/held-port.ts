// The proxy's socket belongs to the orchestrator. While a dead proxy is being replaced, the agent's calls wait in
// its queue and are not refused, and no other user can take the port and be sent the agent's key.
import net, { type AddressInfo } from "node:net"
import * as Effect from "effect/Effect"

interface SocketHandle {
  readonly fd: number
  getsockname(into: object): number
  close(): void
}

export interface HeldPort {
  readonly port: number
  readonly fd: number
  /** For when nobody will accept on it again. */
  release(): void
}

function bindLoopback(): HeldPort | undefined {
  // What `node:cluster` uses for the same purpose. The public API cannot bind without also accepting.
  const { _createServerHandle: bind } = net as { _createServerHandle?(...address: unknown[]): SocketHandle | number }
  const handle = process.platform === "win32" ? undefined : bind?.("127.0.0.1", 0, 4)
  if (typeof handle !== "object") return undefined
  const address = {} as AddressInfo
  handle.getsockname(address)
  return { port: address.port, fd: handle.fd, release: () => handle.close() }
}

/** Undefined where a socket cannot be handed to a child. The proxy then binds a port itself. */
export const heldPort = Effect.acquireRelease(Effect.sync(bindLoopback), (held) => Effect.sync(() => held?.release()))
