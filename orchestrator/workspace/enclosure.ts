import type { BoundSocket } from "../../services/lib/bound-socket.ts"
import { type StartProcess, startProcess } from "../../services/lib/process.ts"
import type { DiscardedWrite } from "./sandbox/discarded.ts"

/** What a sandbox kept from happening. */
export interface Blocked {
  /** A target is an address, or the command that tried to connect where the address is not known. */
  readonly network: readonly { readonly target: string; readonly count: number }[]
  /** Outside the workspace, and to the files in it that no snapshot holds. */
  readonly writes: readonly DiscardedWrite[]
}

/** What stands between a workspace's programs and this machine. */
export interface Enclosure {
  readonly start: StartProcess
  /** A file of the kernel's that counts the connections which found no way out. */
  readonly networkCounters?: string
  /** The path by which orca's own processes reach what programs inside see at `path`. */
  outside(path: string): string
  /** Lets programs inside reach a port of orca's on loopback. */
  expose(port: number): Promise<void>
  /** The same with no relay in between, for a worker to accept on. Undefined if the network is this machine's. */
  bind(port: number): Promise<BoundSocket | undefined>
  openNetwork(): Promise<void>
  /** Changes that programs inside make to these files reach the user's own. */
  keepLogins(paths: readonly string[]): void
  blocked(): Blocked
}

export const NO_ENCLOSURE: Enclosure = {
  start: startProcess,
  outside: (path) => path,
  expose: async () => {},
  bind: async () => undefined,
  openNetwork: async () => {},
  keepLogins: () => {},
  blocked: () => ({ network: [], writes: [] }),
}
