import { appendFileSync, closeSync, existsSync, ftruncateSync, openSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { blobPath, PRIVATE_FILE, runPaths } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { eventLines } from "../../spec/reader.ts"
import { makePrivateFolder, writeAtomically } from "../lib/files.ts"
import { lockRun } from "../lib/run-lock.ts"
import { prettyJson, sealRun, signed } from "../lib/seal.ts"
import type { Prepared } from "./pipeline.ts"

/** Disk space held back, so that a full disk still leaves room to say so in the manifest. */
const RESERVE_BYTES = 64 * 1024

/** The writer's files in one run folder, held under the run's lock. */
export class RunFiles {
  readonly #log: number
  readonly #unlock: () => void

  /** `resuming` takes over from a writer of this run that was killed. */
  constructor(
    private readonly dir: string,
    resuming: boolean,
    private readonly signingKey?: string,
  ) {
    const paths = runPaths(dir)
    makePrivateFolder(paths.blobs)
    if (resuming) rmSync(paths.lock, { recursive: true, force: true })
    this.#unlock = lockRun(dir)
    this.#log = openSync(paths.events, "a", PRIVATE_FILE)
    let wholeBytes = 0
    for (const line of eventLines(dir)) wholeBytes += Buffer.byteLength(line) + 1
    ftruncateSync(this.#log, wholeBytes)
  }

  reserveSpace(): void {
    writeFileSync(join(this.dir, "reserve.tmp"), Buffer.alloc(RESERVE_BYTES), { mode: PRIVATE_FILE })
  }

  freeReserve(): void {
    rmSync(join(this.dir, "reserve.tmp"), { force: true })
  }

  /** Blobs go first, so that no line ever names one that is missing. */
  append({ line, blobs }: Prepared): void {
    for (const [hash, json] of blobs) {
      const path = blobPath(this.dir, hash)
      if (!existsSync(path)) writeAtomically(path, gzipSync(json))
    }
    appendFileSync(this.#log, `${line}\n`)
  }

  writeManifest(manifest: Manifest): void {
    writeAtomically(runPaths(this.dir).manifest, prettyJson(signed(this.dir, manifest, this.signingKey)))
  }

  seal(manifest: Manifest): void {
    sealRun(this.dir, manifest, this.signingKey)
  }

  writeRedactions(counts: Readonly<Record<string, number>>): void {
    const rules = Object.entries(counts).map(([rule, count]) => ({ rule, count }))
    writeAtomically(runPaths(this.dir).redactions, prettyJson({ rules }))
  }

  close(): void {
    closeSync(this.#log)
    this.#unlock()
  }
}
