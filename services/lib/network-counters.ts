// A program that ignores proxy variables just fails to connect in a sandbox. The kernel's counters still show it.
import { readIfPresent } from "./files.ts"

export interface NetworkCounts {
  /** Packets for which there was no route, or no resolver. */
  readonly unrouted: number
  readonly refused: number
  readonly opened: number
}

/** The text holds pairs of lines: a protocol's counter names, then their values. */
function parseCounts(snmp: string): NetworkCounts {
  const count = (protocol: string, name: string): number => {
    const [names = [], values = []] = snmp
      .split("\n")
      .filter((line) => line.startsWith(`${protocol}: `))
      .map((line) => line.split(" "))
    return Number(values[names.indexOf(name)] ?? 0)
  }
  return {
    unrouted: count("Ip", "OutNoRoutes") + count("Udp", "NoPorts"),
    refused: count("Tcp", "AttemptFails"),
    opened: count("Tcp", "ActiveOpens"),
  }
}

export const readCounts = (path: string): NetworkCounts => parseCounts(String(readIfPresent(path) ?? ""))

/** A client that tries ::1 and then reaches its server at 127.0.0.1 has not been blocked. */
export function wasBlocked(before: NetworkCounts, after: NetworkCounts): boolean {
  const refused = after.refused - before.refused
  return after.unrouted > before.unrouted || refused > after.opened - before.opened - refused
}
