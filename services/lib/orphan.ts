import { setTimeout as sleep } from "node:timers/promises"
import { agentPidFile } from "./bus/address.ts"
import { readIfPresent } from "./files.ts"
import { isProcessAlive } from "./process-alive.ts"

const POLL_MS = 50

const agentIsRunning = (launchDir: string): boolean => isProcessAlive(Number(readIfPresent(agentPidFile(launchDir))))

/**
 * Resolves once the orchestrator has gone, which closes our stdin, and the agent has too. A worker that was never
 * started goes at once: it can do nothing for the agent, whose calls would wait on a socket that it holds.
 */
export async function abandoned(launchDir: string, isServing: () => boolean): Promise<void> {
  await new Promise((resolve) => process.stdin.on("close", resolve).on("error", resolve).resume())
  while (isServing() && agentIsRunning(launchDir)) await sleep(POLL_MS)
}
