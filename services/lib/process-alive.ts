import { readIfPresent } from "./files.ts"

export function isProcessAlive(pid: number): boolean {
  try {
    process.kill(pid, 0)
    // An orphan that nobody reaps stays a zombie, which still takes signals.
    return pid > 0 && !/\) Z /.test(readIfPresent(`/proc/${pid}/stat`)?.toString() ?? "")
  } catch {
    return false
  }
}
