// An editor's launcher returns at once, and the agent starts later, in a process that is no longer our child.
import { execFileSync } from "node:child_process"
import { readdirSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { readIfPresent } from "../../services/lib/files.ts"
import { RUN_VARIABLE } from "../store/runs.ts"

const POLL_MS = 100

interface Process {
  readonly pid: number
  readonly parent: number
  readonly group: number
  readonly hasMark: boolean
}

function livingProcesses(mark: string): Process[] {
  if (process.platform === "win32") return []
  if (process.platform !== "linux") {
    const listing = execFileSync("ps", ["-xwwE", "-o", "pid=,ppid=,pgid=,command="], { maxBuffer: 1 << 28 }).toString()
    return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, group, rest = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      hasMark: rest.includes(mark),
    }))
  }
  return readdirSync("/proc").flatMap((pid) => {
    const stat = /^\d+$/.test(pid) ? readIfPresent(`/proc/${pid}/stat`)?.toString() : undefined
    const [state = "Z", parent, group] = stat?.replace(/^.*\) /s, "").split(" ") ?? []
    if (state === "Z") return []
    return {
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      hasMark: readIfPresent(`/proc/${pid}/environ`)?.includes(mark) === true,
    }
  })
}

/** Those that have the run's variable in their environment. */
export const processesOfRun = (runId: string): Process[] =>
  livingProcesses(`${RUN_VARIABLE}=${runId}`).filter(({ hasMark }) => hasMark)

/**
 * Resolves when every process of the run has gone, or the signal aborts. A process is known by the run's variable in
 * its environment. Some overwrite theirs, so it stays known once seen, and so do its children.
 */
export async function outliveDescendants(
  runId: string,
  signal: AbortSignal,
  onWait: (count: number) => void,
): Promise<void> {
  let known = new Set<number>()
  // Two empty looks, since a process has no environment to read while it is starting another program.
  for (let emptyLooks = 0, waited = 0; emptyLooks < 2 && !signal.aborted; ) {
    const ours = livingProcesses(`${RUN_VARIABLE}=${runId}`).filter(
      ({ pid, parent, hasMark }) => hasMark || known.has(pid) || known.has(parent),
    )
    known = new Set(ours.map(({ pid }) => pid))
    emptyLooks = known.size === 0 ? emptyLooks + 1 : 0
    if (known.size > 0 && ++waited === 3) onWait(known.size)
    if (emptyLooks < 2) await sleep(known.size > 0 ? Math.min(waited * POLL_MS, 5 * POLL_MS) : POLL_MS / 10)
  }
}
