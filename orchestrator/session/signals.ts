// While the agent runs, signals meant for it must reach it once, and must not end the recording.

import { spawnSync } from "node:child_process"
import { readIfPresent } from "../../services/lib/files.ts"
import type { StartedProcess } from "../../services/lib/process.ts"

const FROM_TERMINAL: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"]
const RELAYED: NodeJS.Signals[] = [...FROM_TERMINAL, "SIGTERM", "SIGHUP", "SIGUSR2", "SIGCONT"]

function statusOf(pid: number): { isStopped: boolean; isInForeground: boolean } {
  const fields = readIfPresent(`/proc/${pid}/stat`)
    ?.toString()
    .replace(/^.*\) /s, "")
    .split(" ")
  if (fields) return { isStopped: fields[0] === "T", isInForeground: fields[2] === fields[5] }
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout?.toString() ?? ""
  return { isStopped: state.startsWith("T"), isInForeground: state.includes("+") }
}

let relays = 0

export const isRelayingSignals = (): boolean => relays > 0

/** Until the returned function is called, these signals go to `handle` and do not interrupt the command. */
export function takeSignals(signals: readonly NodeJS.Signals[], handle: (signal: NodeJS.Signals) => void): () => void {
  relays++
  for (const signal of signals) process.on(signal, handle)
  return () => {
    relays--
    for (const signal of signals) process.off(signal, handle)
  }
}

/** Returns what undoes it. */
export function relaySignals(agent: StartedProcess): () => void {
  const relay = (signal: NodeJS.Signals): void => {
    // A terminal has sent its keys' signals to the whole foreground group, the agent included.
    if (!(FROM_TERMINAL.includes(signal) && statusOf(process.pid).isInForeground)) agent.kill(signal)
  }
  // A full-screen agent handles Ctrl-Z by stopping itself, and the user's shell takes over only if we stop too.
  const followStop = (): void => {
    if (agent.pid && statusOf(agent.pid).isStopped && statusOf(process.pid).isInForeground)
      process.kill(process.pid, "SIGSTOP")
  }
  const giveBack = takeSignals(RELAYED, relay)
  process.on("SIGCHLD", followStop)
  return () => {
    giveBack()
    process.off("SIGCHLD", followStop)
  }
}
