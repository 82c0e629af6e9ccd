import { setTimeout as sleep } from "node:timers/promises"
import { agentPidFile } from "./bus/address.ts"
import { readIfPresent } from "./files.ts"
import { isProcessAlive } from "./process-alive.ts"

const POLL_MS = 50

const agentIsRunning = (launchDir: string): boolean => isProcessAlive(Number(readIfPresent(agentPidFile(launchDir))))

/** Resolves once the orchestrator has gone, which closes our stdin, and the agent has too. */
export async function abandoned(launchDir: string): Promise<void> {
  await new Promise((resolve) => process.stdin.on("close", resolve).on("error", resolve).resume())
  while (agentIsRunning(launchDir)) await sleep(POLL_MS)
}
