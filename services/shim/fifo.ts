import { closeSync, constants, openSync } from "node:fs"
import { Socket } from "node:net"

/** The stream ends when a writer has come and every writer has gone. */
export function readFifo(path: string): Socket {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
  return new Socket({ fd, readable: true, writable: false }).on("error", () => {})
}

/** Opened for reading too, so that it needs no reader yet and keeps what is written until one comes. */
export const holdFifo = (path: string): number => openSync(path, constants.O_RDWR | constants.O_NONBLOCK)

/** Lets go anyone who is stuck opening it. */
export const unblockFifo = (path: string): void => closeSync(holdFifo(path))
