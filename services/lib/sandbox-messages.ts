// What orca and the resident process of a sandbox say to each other, over Node's IPC channel, which can carry a socket.
import type { ProcessEnd, ProcessSpec } from "./process.ts"

/** The resident holds orca's stdin, stdout and stderr as this descriptor and the next two. */
export const FIRST_STREAM = 5

export type Order =
  | { readonly kind: "start"; readonly spec: ProcessSpec }
  | { readonly kind: "kill"; readonly process: number; readonly signal: NodeJS.Signals }
  /** Answered with a server that listens on the sandbox's loopback. */
  | { readonly kind: "listen"; readonly port: number }
  /** Answered with a socket that has that port there, and does not listen yet. */
  | { readonly kind: "bind"; readonly port: number }

/** A reply repeats the `id` of its order. A process gets a second one when it ends. Id 0 says that the resident is up. */
export interface Reply {
  readonly id: number
  readonly error?: string
  readonly end?: ProcessEnd
}
