// Tells whether a process that was noted in a file is still the one with that id, and ends it with its children.
import { execFileSync } from "node:child_process"
import { uptime } from "node:os"
import { linuxProcesses } from "../../linux-processes.ts"

/** Start times are known only roughly. */
const SLACK_MS = 2000
const MS_PER_TICK = 10

interface Living {
  readonly pid: number
  readonly parent: number
  readonly startedMs: number
}

function fromProc(): Living[] {
  const bootedMs = Date.now() - uptime() * 1000
  return linuxProcesses().map(({ pid, parent, startedAt }) => ({
    pid,
    parent,
    startedMs: bootedMs + startedAt * MS_PER_TICK,
  }))
}

function fromPs(): Living[] {
  const table = execFileSync("ps", ["-axo", "pid=,ppid=,stat=,lstart="], { env: { ...process.env, LC_ALL: "C" } })
  return [...table.toString().matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.+)$/gm)].map(([, pid, parent, started = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    startedMs: Date.parse(started),
  }))
}

const living = (): Living[] => (process.platform === "linux" ? fromProc() : fromPs())

/** A process that began after the note was made has only been given the same id. */
export const isStillRunning = (pid: number, notedMs: number): boolean =>
  living().some((candidate) => candidate.pid === pid && candidate.startedMs <= notedMs + SLACK_MS)

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // It has just ended.
  }
}

/** Each generation is stopped before the next is looked for, so that none is born unseen. */
export function killWithChildren(pid: number): void {
  const family = new Set<number>()
  for (let found = [pid]; found.length > 0; ) {
    for (const member of found) {
      family.add(member)
      signal(member, "SIGSTOP")
    }
    found = living().flatMap((other) => (family.has(other.parent) && !family.has(other.pid) ? other.pid : []))
  }
  for (const member of family) signal(member, "SIGKILL")
}
