import { readFileSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { agentPidFile } from "./bus/address.ts"

const POLL_MS = 50

function agentIsRunning(launchDir: string): boolean {
  try {
    const pid = Number(readFileSync(agentPidFile(launchDir), "utf8"))
    process.kill(pid, 0)
    // An orphan that nobody reaps stays a zombie, which still takes signals.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))
  } catch {
    return false
  }
}

/** Resolves once the orchestrator has gone, which closes our stdin, and the agent has too. */
export async function abandoned(launchDir: string): Promise<void> {
  await new Promise((resolve) => process.stdin.on("close", resolve).on("error", resolve).resume())
  while (agentIsRunning(launchDir)) await sleep(POLL_MS)
}
