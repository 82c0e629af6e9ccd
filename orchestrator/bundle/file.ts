import { createWriteStream, mkdirSync, renameSync, rmSync, statSync } from "node:fs"
import { dirname } from "node:path"
import { pipeline } from "node:stream/promises"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { PRIVATE_FILE } from "../../spec/layout.ts"
import { type Packing, pack } from "./archive.ts"

/** Returns the size. A file that was there is replaced only by a whole one, and a pipe or a device is written to. */
export async function writeBundle(path: string, packing: Packing, signal?: AbortSignal): Promise<number> {
  let draft: string | undefined
  try {
    mkdirSync(dirname(path), { recursive: true })
    if (statSync(path, { throwIfNoEntry: false })?.isFile() !== false) draft = `${path}.${process.pid}.tmp`
    const file = createWriteStream(draft ?? path, { mode: PRIVATE_FILE })
    await pipeline(pack(packing), file, { signal })
    if (draft) renameSync(draft, path)
    return file.bytesWritten
  } catch (cause) {
    if (draft) rmSync(draft, { force: true })
    throw new OrcaError({ reason: "cannot-write", message: `Cannot write ${path}: ${messageOf(cause)}` })
  }
}
