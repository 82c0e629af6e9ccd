import { readdirSync } from "node:fs"
import { readIfPresent } from "../services/lib/files.ts"

export interface LinuxProcess {
  readonly pid: number
  readonly parent: number
  readonly group: number
  /** In clock ticks since the machine started. */
  readonly startedAt: number
}

const KERNEL_THREAD = 0x200000

/** The living processes in /proc: no zombie, and none of the kernel's own threads. */
export const linuxProcesses = (): LinuxProcess[] =>
  readdirSync("/proc").flatMap((name) => {
    const stat = /^\d+$/.test(name) ? readIfPresent(`/proc/${name}/stat`)?.toString() : undefined
    const fields = stat?.replace(/^.*\) /s, "").split(" ")
    if (!fields || fields[0] === "Z" || Number(fields[6]) & KERNEL_THREAD) return []
    return { pid: Number(name), parent: Number(fields[1]), group: Number(fields[2]), startedAt: Number(fields[19]) }
  })
