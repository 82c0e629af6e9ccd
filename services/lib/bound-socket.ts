import net, { type AddressInfo, isIPv6 } from "node:net"

/** A socket that has its port, and on which some other process will accept. */
export interface BoundSocket {
  readonly fd: number
  getsockname(into: object): number
  close(): void
}

/** Undefined if the port is taken, and where a socket cannot be handed to a child. */
export function bindSocket(port: number, ip = "127.0.0.1"): BoundSocket | undefined {
  // What `node:cluster` uses for the same purpose. The public API cannot bind without also accepting.
  const { _createServerHandle: bind } = net as { _createServerHandle?(...address: unknown[]): BoundSocket | number }
  const socket = process.platform === "win32" ? undefined : bind?.(ip, port, isIPv6(ip) ? 6 : 4)
  if (typeof socket !== "object") return undefined
  // libuv tells of a taken port only at the socket's next use.
  if (socket.getsockname({}) === 0) return socket
  socket.close()
  return undefined
}

export function portOf(socket: BoundSocket): number {
  const address = {} as AddressInfo
  socket.getsockname(address)
  return address.port
}

/** In a worker: the sockets that the orchestrator holds for it, as `listen` takes them. */
export const handedSockets = (): { fd: number }[] =>
  process.env.ORCA_SOCKET_FDS?.match(/\d+/g)?.map((fd) => ({ fd: Number(fd) })) ?? []
