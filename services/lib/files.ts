import { constants, copyFileSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../spec/layout.ts"

export function makePrivateFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER })
  } catch (cause) {
    // Node reports a full or read-only disk as a missing folder. One level at a time gives the real cause.
    if ((cause as NodeJS.ErrnoException).code !== "ENOENT" || dirname(path) === path) throw cause
    makePrivateFolder(dirname(path))
    mkdirSync(path, PRIVATE_FOLDER)
  }
}

/** A reader, or a crash, finds the old content or the new and never a part. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.tmp`
  try {
    writeFileSync(draft, content, { mode: PRIVATE_FILE })
    renameSync(draft, path)
  } catch (cause) {
    rmSync(draft, { force: true })
    throw cause
  }
}

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path)
  } catch {
    return undefined
  }
}

/** Shares a file that will never change. A link cannot cross filesystems. */
export function linkOrCopy(source: string, target: string): void {
  try {
    linkSync(source, target)
  } catch {
    copyFileSync(source, target, constants.COPYFILE_FICLONE)
  }
}
