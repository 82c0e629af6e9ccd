// Sorts what was in the project when a replay ended. Only what orca put there, or the recording holds, is thrown away:
// anything else may be work that the user did meanwhile.
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, renameSync, type Stats } from "node:fs"
import { basename, join, posix } from "node:path"
import { foldersAbove } from "../../../services/lib/snapshots/move.ts"
import { childPath, diskPath, nameFromBytes } from "../../../services/lib/snapshots/names.ts"
import { objectId } from "../../../services/lib/snapshots/objects.ts"
import { readStoreJson, writeStoreJson } from "../../../services/lib/snapshots/start-state.ts"
import { eventsOf } from "../../../spec/events.ts"
import { STORE_FOLDER } from "../../../spec/layout.ts"
import { LIMITS } from "../../../spec/limits.ts"
import type { Run } from "../../../spec/reader.ts"
import { isPresent, type Journal } from "./journal.ts"

interface Inventory {
  /** Each file that orca put in place, with its `stampOf`. */
  readonly staged: readonly (readonly [path: string, stamp: string])[]
  /** Each version of a file that the recording goes on to make. */
  readonly versions: readonly (readonly [path: string, oid: string])[]
  readonly commits: boolean
}

export interface Rescued {
  /** New files, which are in the project. */
  readonly added: string[]
  /** Other versions of the project's files, which are in `folder`. */
  readonly kept: string[]
  readonly folder: string
}

const stampOf = ({ ino, size, mtimeMs }: Stats): string => `${ino} ${size} ${mtimeMs}`

function* filesIn(top: string, folder = ""): Generator<[path: string, stats: Stats]> {
  for (const name of readdirSync(diskPath(top, folder), "buffer")) {
    const path = childPath(folder, nameFromBytes(name))
    const stats = lstatSync(diskPath(top, path))
    if (stats.isDirectory()) yield* filesIn(top, path)
    else if (stats.isFile() || stats.isSymbolicLink()) yield [path, stats]
  }
}

export function takeInventory(journal: Journal, { events }: Run): void {
  writeStoreJson(journal.dir, "inventory", {
    staged: [...filesIn(journal.stage)].map(([path, stats]) => [path, stampOf(stats)]),
    versions: eventsOf(events, "fs.change").flatMap(({ data }) =>
      [data.before, data.after].flatMap((oid) => (oid ? [[data.path, oid] as const] : [])),
    ),
    commits: eventsOf(events, "shell.result").some(({ data }) => data.commitDate),
  } satisfies Inventory)
}

function moveInto(lot: string, path: string, top: string): void {
  mkdirSync(diskPath(top, posix.dirname(path)), { recursive: true })
  renameSync(diskPath(lot, path), diskPath(top, path))
}

const isVacant = (root: string, path: string): boolean =>
  foldersAbove(path).every(
    (folder) => lstatSync(diskPath(root, folder), { throwIfNoEntry: false })?.isDirectory() ?? true,
  ) && !isPresent(diskPath(root, path))

/** Call when the user's files are back. `wasKilled` says that they have had time to commit in the replay's repository. */
export function rescue(journal: Journal, wasKilled: boolean): Rescued {
  const inventory = readStoreJson<Inventory>(journal.dir, "inventory")
  const staged = new Map(inventory?.staged)
  const versions = new Set(inventory?.versions.map((version) => version.join("\0")))
  const recordedPaths = new Set([...staged.keys(), ...(inventory?.versions.map(([path]) => path) ?? [])])
  const folder = join(journal.root, STORE_FOLDER, "runs", "kept", new Date().toISOString().replaceAll(":", "-"))
  const rescued: Rescued = { added: [], kept: [], folder }

  for (const lot of readdirSync(journal.cleared).map((name) => join(journal.cleared, name))) {
    const keep = (path: string): void => {
      moveInto(lot, path, isVacant(folder, path) ? folder : join(folder, basename(lot)))
      rescued.kept.push(path)
    }
    const isRecorded = (path: string, stats: Stats): boolean => {
      if (!recordedPaths.has(path) || stats.size > LIMITS.fileBytes) return false
      const file = diskPath(lot, path)
      const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, "buffer")
      return versions.has(`${path}\0${objectId("blob", content)}`)
    }
    const changed = [...filesIn(lot)].filter(([path, stats]) => staged.get(path) !== stampOf(stats))
    const hasCommits = changed.some(([path]) => /^\.git\/(refs|logs)\//.test(path))
    if (hasCommits && (wasKilled || !inventory?.commits)) keep(".git")
    for (const [path, stats] of changed) {
      if (path.startsWith(".git/") || isRecorded(path, stats)) continue
      if (recordedPaths.has(path) || !isVacant(journal.root, path)) keep(path)
      else {
        moveInto(lot, path, journal.root)
        rescued.added.push(path)
      }
    }
  }
  return rescued
}
