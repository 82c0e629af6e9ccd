import { misuse } from "../../spec/errors.ts"

export type Isolation = "sandbox" | "copy" | "restore" | "in-place"

/** `recorded` answers each command from the recording, and runs none. */
export type ShellMode = "live" | "recorded"

/** What every operation that repeats a recording takes. */
export interface IsolationOptions {
  /** The default is a sandbox where one can be made, and otherwise a copy. */
  readonly isolation?: Isolation
  /** With `in-place`, where a sandbox can be made: block the network, and discard writes outside the project. */
  readonly confine?: boolean
  /** The default is `live`, except in a copy that stands in for a sandbox. */
  readonly shellMode?: ShellMode
  /** Gives the sandbox this machine's network from the start. */
  readonly allowNetwork?: boolean
  /** With recorded commands and no sandbox: go ahead although the replay would still run or write something. */
  readonly yes?: boolean
}

export function checkIsolationOptions({ isolation = "sandbox", allowNetwork, shellMode }: IsolationOptions): void {
  if (isolation === "in-place" && shellMode === "recorded")
    throw misuse("--shell recorded would turn your files into the recorded ones. Use --restore in place of --in-place.")
  if (allowNetwork && isolation !== "sandbox")
    throw misuse("--allow-network applies to the sandbox. In the other modes the network is open anyway.")
}
