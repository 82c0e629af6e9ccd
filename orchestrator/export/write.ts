import { closeSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import type { Pieces } from "./formats.ts"

function writeAll(path: string, pieces: Pieces): number {
  const file = openSync(path, "w", PRIVATE_FILE)
  let bytes = 0
  try {
    for (const piece of pieces) {
      writeFileSync(file, piece)
      bytes += Buffer.byteLength(piece)
    }
  } finally {
    closeSync(file)
  }
  return bytes
}

/** Returns the size. A file that was there is replaced only by a whole one. */
export function writePieces(path: string, pieces: Pieces): number {
  const draft = `${path}.${process.pid}.tmp`
  let isDrafting = false
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return writeAll(path, pieces)
    mkdirSync(dirname(path), { recursive: true })
    isDrafting = true
    const bytes = writeAll(draft, pieces)
    renameSync(draft, path)
    return bytes
  } catch (cause) {
    if (isDrafting) rmSync(draft, { force: true })
    if (cause instanceof OrcaError) throw cause
    throw new OrcaError({ reason: "cannot-write", message: `Cannot write ${path}: ${messageOf(cause)}` })
  }
}
