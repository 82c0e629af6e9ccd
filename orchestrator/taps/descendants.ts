// An editor's launcher returns at once, and the agent starts later, in a process that is no longer our child.
import { execFileSync } from "node:child_process"
import { setTimeout as sleep } from "node:timers/promises"
import { readIfPresent } from "../../services/lib/files.ts"
import { linuxProcesses } from "../linux-processes.ts"
import { RUN_VARIABLE } from "../store/runs.ts"

const POLL_MS = 100
/** On a busy machine, some other program is always starting. */
const MOST_UNCLEAR_LOOKS = 50

interface Process {
  readonly pid: number
  readonly parent: number
  readonly group: number
  readonly hasMark: boolean
  /** It is between two programs, and has no environment to read until it is given the processor again. */
  readonly isStarting?: boolean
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
  return linuxProcesses().map((found) => {
    const environment = readIfPresent(`/proc/${found.pid}/environ`)
    const isStarting = environment?.length === 0 && readIfPresent(`/proc/${found.pid}/cmdline`)?.length === 0
    return { ...found, hasMark: environment?.includes(mark) === true, isStarting }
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
  // Two empty looks, since one can miss a process that is being born or is starting another program.
  for (let emptyLooks = 0, unclearLooks = 0, waited = 0; emptyLooks < 2 && !signal.aborted; ) {
    const living = livingProcesses(`${RUN_VARIABLE}=${runId}`)
    const ours = living.filter(({ pid, parent, hasMark }) => hasMark || known.has(pid) || known.has(parent))
    known = new Set(ours.map(({ pid }) => pid))
    if (known.size > 0) emptyLooks = 0
    else if (!living.some(({ isStarting }) => isStarting) || ++unclearLooks > MOST_UNCLEAR_LOOKS) emptyLooks++
    if (known.size > 0 && ++waited === 3) onWait(known.size)
    if (emptyLooks < 2) await sleep(known.size > 0 ? Math.min(waited * POLL_MS, 5 * POLL_MS) : POLL_MS / 10)
  }
}
