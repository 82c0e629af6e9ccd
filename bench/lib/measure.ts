import { readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"

export const MB = 1e6

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0)

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN

export async function timeMs(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Lets the contenders take turns, so that a slow spell of the machine falls on all of them. Gives each one's median. */
export async function sideBySide<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(contenders)
  const figures = entries.map((): number[] => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, measure]] of entries.entries()) figures[index]?.push(await measure())
  }
  return Object.fromEntries(entries.map(([name], index) => [name, median(figures[index] ?? [])])) as Record<
    Name,
    number
  >
}

/** The bytes in a folder's files, or the space that they take on the disk. A file with several names counts once. */
export function folderBytes(folder: string, kind: "content" | "disk" = "content"): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => statSync(join(folder, name)))
  const bytes = files.map((file): [number, number] => [
    file.ino,
    kind === "disk" ? file.blocks * 512 : file.isFile() ? file.size : 0,
  ])
  return sum([...new Map(bytes).values()])
}

export const childrenOf = (pid: number): number[] =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number)

/** Proportional set size, in which memory that processes share is counted once. Linux only. */
export const pssBytes = (pid: number): number =>
  Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]) * 1024
