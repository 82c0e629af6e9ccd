import { appendFileSync, closeSync, ftruncateSync, openSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { PRIVATE_FILE, runPaths } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { eventLines } from "../../spec/reader.ts"
import { makePrivateFolder, writeAtomically } from "../lib/files.ts"
import { writeRedactions } from "../lib/redaction/counts.ts"
import { lockRun, writerPidFile } from "../lib/run-lock.ts"
import { prettyJson, sealRun, signed } from "../lib/seal.ts"
import { type Spilled, writeBlobs } from "../lib/spill.ts"

/** Disk space held back, so that a full disk still leaves room to say so: once when it fills, and once at the end. */
const RESERVES = ["reserve-1.tmp", "reserve-2.tmp"] as const
const RESERVE_BYTES = 32 * 1024

/** The writer's files in one run folder, held under the run's lock. */
export class RunFiles {
  readonly #log: number
  readonly #unlock: () => void
  #wholeBytes = 0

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
    writeAtomically(writerPidFile(dir), String(process.pid))
    this.#log = openSync(paths.events, "a", PRIVATE_FILE)
    for (const line of eventLines(dir)) this.#wholeBytes += Buffer.byteLength(line) + 1
    ftruncateSync(this.#log, this.#wholeBytes)
  }

  reserveSpace(): void {
    for (const name of RESERVES)
      writeFileSync(join(this.dir, name), Buffer.alloc(RESERVE_BYTES), { mode: PRIVATE_FILE })
  }

  /** After a write has failed. */
  giveBackSpace(): void {
    rmSync(join(this.dir, RESERVES[0]), { force: true })
    ftruncateSync(this.#log, this.#wholeBytes)
  }

  freeReserve(): void {
    for (const name of RESERVES) rmSync(join(this.dir, name), { force: true })
  }

  /** Blobs go first, so that no line ever names one that is missing. */
  append(event: Spilled): void {
    writeBlobs(this.dir, event)
    const line = Buffer.from(`${event.line}\n`)
    appendFileSync(this.#log, line)
    this.#wholeBytes += line.length
  }

  writeManifest(manifest: Manifest): void {
    writeAtomically(runPaths(this.dir).manifest, prettyJson(signed(this.dir, manifest, this.signingKey)))
  }

  seal(manifest: Manifest): void {
    sealRun(this.dir, manifest, this.signingKey)
  }

  writeRedactions(counts: Readonly<Record<string, number>>): void {
    writeRedactions(this.dir, counts)
  }

  close(): void {
    closeSync(this.#log)
    rmSync(writerPidFile(this.dir), { force: true })
    this.#unlock()
  }
}
