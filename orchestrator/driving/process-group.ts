// A driven agent has no terminal to stop its children for it, so cancelling must reach each of them.
import { type StartProcess, startProcess } from "../../services/lib/process.ts"
import { GRACE_MS } from "../session/agent.ts"
import { outliveDescendants, processesOfRun } from "../taps/descendants.ts"

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // It has ended meanwhile.
  }
}

/** Killing the agent ends all that it started. When it ends by itself, a server that it left running stays. */
export const startInGroup =
  (runId: string): StartProcess =>
  async (spec) => {
    const leader = await startProcess({ ...spec, detached: true })
    const signalAll = (signal: NodeJS.Signals): void => {
      // Agents give some commands groups of their own.
      const strays = processesOfRun(runId).filter(({ group }) => group !== leader.pid)
      leader.kill(signal)
      for (const { pid } of strays) send(pid, signal)
    }
    const force = (): void => signalAll("SIGKILL")
    const cancel = async (): Promise<void> => {
      signalAll("SIGTERM")
      await outliveDescendants(runId, AbortSignal.timeout(GRACE_MS), () => {})
      force()
    }
    let cancelling: Promise<void> | undefined
    let hasExited = false
    // As after a second Ctrl-C.
    process.once("exit", force)
    const exited = leader.exited.then(async (end) => {
      hasExited = true
      await cancelling
      process.off("exit", force)
      return end
    })
    const kill = (signal: NodeJS.Signals): void => {
      if (!hasExited) cancelling ??= cancel()
      if (cancelling && signal === "SIGKILL") force()
    }
    return { ...leader, exited, kill }
  }
