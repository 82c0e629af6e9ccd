// A run may come from anyone, so only its own plain files are ever opened: no link is followed, and no pipe waited on.
import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { OrcaError } from "./errors.ts"
import { LIMITS } from "./limits.ts"

/** As deep as `fs/objects/pack/<file>`, with room to spare. */
const DEEPEST = 8

export const damaged = (dir: string, what: string): OrcaError =>
  new OrcaError({ reason: "damaged", message: `The run ${basename(dir)} is damaged: ${what}` })

export function openPlainFile(path: string, mostBytes: number = Infinity): number {
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  const stats = fstatSync(file)
  if (stats.isFile() && stats.size <= mostBytes) return file
  closeSync(file)
  throw new Error(stats.isFile() ? `it is past the limit of ${mostBytes / 2 ** 20} MiB` : "it is not a plain file")
}

export function readPlainFile(path: string, mostBytes: number = LIMITS.payloadBytes): Buffer {
  const file = openPlainFile(path, mostBytes)
  try {
    return readFileSync(file)
  } finally {
    closeSync(file)
  }
}

/** Drafts that a crash left, the lock, and what a file manager drops into folders. */
const isLitter = (name: string): boolean => name.endsWith(".tmp") || name === "lock" || name.startsWith(".")

function filesUnder(dir: string, folder: string, depth: number): string[] {
  if (depth > DEEPEST) throw damaged(dir, `${folder} is nested too deeply.`)
  return readdirSync(join(dir, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder + entry.name
    if (!entry.isFile() && !entry.isDirectory()) throw damaged(dir, `${path} is a link or a special file.`)
    if (path === "fs/objects/info/alternates") throw damaged(dir, `${path} would lead git out of the run.`)
    if (isLitter(entry.name)) return []
    return entry.isFile() ? [path] : filesUnder(dir, `${path}/`, depth + 1)
  })
}

/** A run's files, by their paths in it, in order. Throws if it holds a link, a pipe or a device. */
export const runFiles = (dir: string): string[] => filesUnder(dir, "", 0).sort()
