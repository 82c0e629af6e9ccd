// A recorded run's commands, folded into what the shim needs to repeat them or to answer in their place.
import type { EventData } from "./events.ts"

export interface TapeCommand extends Partial<EventData<"shell.result">> {
  /** Of its `shell.command` event. */
  readonly id: string
  readonly command: string
  /** The files when it ended. */
  readonly tree?: string
  /** It comes after the point at which the replay is to stop. */
  readonly isPastStop?: boolean
}

export interface ShellTape {
  /** In recorded order. */
  readonly commands: readonly TapeCommand[]
  /** Answer commands from the tape, and run none. */
  readonly answers: boolean
  /** The `fs/` folders of the recording and of this run. */
  readonly stores: { readonly recorded: string; readonly live: string }
  /** A multiple of the recorded pace. Absent for no waiting. */
  readonly speed?: number
  /** The sandbox's /proc/net/snmp. */
  readonly networkCounters?: string
}
