import net, { type AddressInfo } from "node:net"

/** A socket that has its port, and on which some other process will accept. */
export interface BoundSocket {
  readonly fd: number
  getsockname(into: object): number
  close(): void
}

/** Undefined where a socket cannot be handed to a child. */
export function bindLoopback(port: number): BoundSocket | undefined {
  // What `node:cluster` uses for the same purpose. The public API cannot bind without also accepting.
  const { _createServerHandle: bind } = net as { _createServerHandle?(...address: unknown[]): BoundSocket | number }
  const socket = process.platform === "win32" ? undefined : bind?.("127.0.0.1", port, 4)
  return typeof socket === "object" ? socket : undefined
}

export function portOf(socket: BoundSocket): number {
  const address = {} as AddressInfo
  socket.getsockname(address)
  return address.port
}
