// A private folder holds sockets and launch files, and must go even if every process of the run is killed.
import { type ChildProcess, spawn } from "node:child_process"
import type { Socket } from "node:net"

/** `read` fails when the last process that holds the other end of the pipe has gone. */
const SCRIPT = 'read -r _ && exit; rm -rf "$1" || { chmod -R u+rwx "$1"; sleep 1; rm -rf "$1"; }'

const janitors = new Map<string, ChildProcess>()

/** Starts a shell that removes the folder once this process, and all that hold its `leash`, have ended. */
export function hireJanitor(folder: string): void {
  if (process.platform === "win32") return
  const shell = spawn("/bin/sh", ["-c", SCRIPT, "orca-janitor", folder], {
    cwd: "/",
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  })
  shell.on("error", () => {}).unref()
  ;(shell.stdin as Socket).on("error", () => {}).unref()
  janitors.set(folder, shell)
}

/** A descriptor for a child that needs the folder to stay. */
export function leashOf(folder: string): Socket | "ignore" {
  const pipe = janitors.get(folder)?.stdin as Socket | undefined
  return pipe && !pipe.destroyed ? pipe : "ignore"
}

export async function dismissJanitor(folder: string): Promise<void> {
  const shell = janitors.get(folder)
  janitors.delete(folder)
  if (!shell?.kill("SIGKILL")) return
  shell.ref()
  await new Promise((resolve) => shell.on("exit", resolve))
}
