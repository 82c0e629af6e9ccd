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
import { STORE_FOLDER } from "../../spec/layout.ts"

/** A linked worktree's `.git` file leads back to the real repository. */
const leadsToRepository = (path: string): boolean =>
  basename(path) === ".git" && /^gitdir: (\/|\w:)/.test(readFileSync(path, "utf8"))

/**
 * Copies a file or folder, never over anything and never by hard link, so that no write can reach the original.
 * `retarget` points links that lead into the original at the copy instead. What cannot be read is left out.
 */
export function cloneInto(source: string, target: string, retarget: (link: string) => string = String): void {
  try {
    const stats = lstatSync(source)
    if (stats.isDirectory()) {
      if (!lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(target, { mode: stats.mode | 0o700 })
      for (const name of readdirSync(source))
        if (name !== STORE_FOLDER) cloneInto(join(source, name), join(target, name), retarget)
    } else if (stats.isSymbolicLink()) symlinkSync(retarget(readlinkSync(source)), target)
    else if (stats.isFile() && !leadsToRepository(source))
      copyFileSync(source, target, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL)
    else return
    lutimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000)
  } catch (cause) {
    if (!/^(ENOENT|ENOTDIR|EACCES|EEXIST)$/.test((cause as NodeJS.ErrnoException).code ?? "")) throw cause
  }
}
