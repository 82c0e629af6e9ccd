import { basename, join } from "node:path"

export const busAddress = (launchDir: string, worker: string): string =>
  process.platform === "win32" ? `\\\\.\\pipe\\${basename(launchDir)}-${worker}` : join(launchDir, `${worker}.sock`)

/** Holds the agent's process id, for workers that outlive the orchestrator. */
export const agentPidFile = (launchDir: string): string => join(launchDir, "agent.pid")
