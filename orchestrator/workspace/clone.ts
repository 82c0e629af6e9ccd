import {
  constants,
  copyFileSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
} from "node:fs"
import { basename, join } from "node:path"
import { setImmediate as nextTurn } from "node:timers/promises"
import { STORE_FOLDER } from "../../spec/layout.ts"

/** A linked worktree's `.git` file leads back to the real repository. */
const leadsToRepository = (path: string): boolean =>
  basename(path) === ".git" && /^gitdir: (\/|\w:)/.test(readFileSync(path, "utf8"))

const FILES_PER_TURN = 500

type Retarget = (link: string) => string

/** Yields after each file. */
function* cloning(source: string, target: string, retarget: Retarget): Generator<void> {
  try {
    const stats = lstatSync(source)
    if (stats.isDirectory()) {
      if (!lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(target, { mode: stats.mode | 0o700 })
      for (const name of readdirSync(source))
        if (name !== STORE_FOLDER) yield* cloning(`${source}/${name}`, `${target}/${name}`, retarget)
    } else if (stats.isSymbolicLink()) symlinkSync(retarget(readlinkSync(source)), target)
    else if (stats.isFile() && !leadsToRepository(source))
      copyFileSync(source, target, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL)
    else return
    lutimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000)
    yield
  } catch (cause) {
    if (!/^(ENOENT|ENOTDIR|EACCES|EEXIST)$/.test((cause as NodeJS.ErrnoException).code ?? "")) throw cause
  }
}

/**
 * Copies a file or folder, never over anything and never by hard link, so that no write can reach the original.
 * Where the filesystem can, the copy shares its blocks. What cannot be read is left out.
 */
export function cloneInto(source: string, target: string): void {
  Array.from(cloning(source, target, String))
}

/** The same for paths under a folder, with progress. `retarget` points links into the original at the copy instead. */
export async function cloneAll(
  source: string,
  target: string,
  paths: readonly string[],
  { retarget = String, onCopied }: { retarget?: Retarget; onCopied?: (files: number) => void } = {},
): Promise<void> {
  let files = 0
  for (const path of paths) {
    for (const _ of cloning(join(source, path), join(target, path), retarget)) {
      if (++files % FILES_PER_TURN > 0) continue
      onCopied?.(files)
      await nextTurn()
    }
  }
}
