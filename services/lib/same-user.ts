// Any local user can read a command line. When an agent takes orca's secret address there, as Codex does, the secret
// is no longer enough, so Linux is asked whose socket is calling.
import { existsSync, writeFileSync } from "node:fs"
import type { Server } from "node:net"
import { join } from "node:path"
import { readIfPresent } from "./files.ts"

const SECRET_ADDRESS = /127\.0\.0\.1:\d+\/[0-9a-f]{32}/

const markerIn = (launchDir: string): string => join(launchDir, "address-is-public")

const hex = (port: number): string => port.toString(16).toUpperCase().padStart(4, "0")

/** `table` is /proc/net/tcp. A socket that has been closed has no inode, and no owner that could be checked. */
export function isStranger(table: string, from: number, to: number, user: number): boolean {
  const row = new RegExp(String.raw`:${hex(from)} \w*0100007F:${hex(to)} (?:\S+ +){4}(\d+) +\d+ (\d+)`)
  const [, owner, inode] = row.exec(table) ?? []
  return owner !== undefined && (inode === "0" || ![user, 0].includes(Number(owner)))
}

/** Call it with the agent's arguments, before the workers start. */
export function noteCommandLine(launchDir: string, args: readonly string[]): void {
  if (args.some((arg) => SECRET_ADDRESS.test(arg))) writeFileSync(markerIn(launchDir), "")
}

export function refuseOtherUsers(server: Server, launchDir: string): void {
  if (!existsSync(markerIn(launchDir))) return
  server.on("connection", (socket) => {
    const table = `${readIfPresent("/proc/net/tcp") ?? ""}${readIfPresent("/proc/net/tcp6") ?? ""}`
    if (isStranger(table, socket.remotePort ?? 0, socket.localPort ?? 0, process.getuid?.() ?? 0)) socket.destroy()
  })
}
