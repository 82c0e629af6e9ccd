import { existsSync } from "node:fs"
import type { WriterConfig } from "../../spec/bus.ts"
import { messageOf } from "../../spec/errors.ts"
import { isEvent, type ReportedEvent, type TraceEvent } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import { LIMITS } from "../../spec/limits.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { readManifest, streamEvents } from "../../spec/reader.ts"
import { type Tally, tally } from "../../spec/tally.ts"
import { Redactor } from "../lib/redaction/redactor.ts"
import { spill } from "../lib/spill.ts"
import { MemoryFile } from "./memory-file.ts"
import { redactManifest, storable } from "./pipeline.ts"
import { RunFiles } from "./run-files.ts"

/** No agent is asked to end with one of these. */
const FATAL_SIGNAL = /^SIG(KILL|SEGV|ABRT|BUS|ILL)$/

/** Numbers and stores one run's events. When the disk fails, the recording ends and nothing else does. */
export class RunWriter {
  /** The events that were stored before this writer started. */
  readonly storedIds = new Set<string>()
  readonly #redactor: Redactor
  readonly #memory: MemoryFile
  #files?: RunFiles
  #manifest: Manifest
  #tally: Tally = {}
  #failure?: string
  #seq = 0
  #sealed?: Manifest

  constructor({ dir, manifest, redaction, signingKey }: WriterConfig, launchDir: string, resuming: boolean) {
    this.#memory = new MemoryFile(launchDir, redaction.key)
    this.#redactor = new Redactor(redaction, this.#memory.read())
    this.#manifest = manifest
    this.#attempt(() => {
      const stored = existsSync(runPaths(dir).manifest) ? readManifest(dir) : undefined
      this.#files = new RunFiles(dir, resuming, signingKey)
      if (stored?.integrity) {
        this.#sealed = stored
        return this.#files.close()
      }
      for (const event of streamEvents(dir)) {
        this.storedIds.add(event.id)
        this.#count(event)
      }
      // Events were dropped after an earlier failure, and later ones would build on them.
      this.#failure = stored?.problem
      this.amend(stored ?? {})
      this.#files.reserveSpace()
    })
  }

  write(events: readonly ReportedEvent[]): void {
    if (this.#failure || this.#sealed || events.length === 0) return
    const clean = storable(events, this.#redactor)
    this.#saveMemory()
    this.#attempt((files) => {
      for (const event of clean) {
        if (this.#seq >= LIMITS.events) throw new Error("that is the limit for one run.")
        files?.append(spill(event, this.#seq))
        this.#count({ ...event, seq: this.#seq })
      }
    })
    if (this.#failure) this.#noteFailure()
  }

  amend(fields: Partial<Manifest>): void {
    if (this.#sealed) return
    this.#manifest = { ...this.#manifest, ...fields }
    this.#attempt((files) => files?.writeManifest(redactManifest(this.#manifest, this.#redactor)))
  }

  seal(): Manifest {
    if (this.#sealed) return this.#sealed
    const redacted = redactManifest(this.#manifest, this.#redactor)
    this.#attempt((files) => files?.freeReserve())
    this.#attempt((files) => files?.writeRedactions(this.#redactor.counts))
    const unended = this.#tally.exitCode === undefined ? "orca stopped before the agent did." : undefined
    const problem = this.#failure ?? this.#tally.problem ?? unended
    const manifest: Manifest = {
      ...redacted,
      ...this.#tally,
      status: problem ? "incomplete" : "finished",
      problem,
      endedAt: new Date().toISOString(),
    }
    this.#attempt((files) => files?.seal(manifest))
    this.#attempt((files) => files?.close())
    this.#sealed = this.#failure ? { ...manifest, status: "incomplete", problem: this.#failure } : manifest
    return this.#sealed
  }

  #count(event: TraceEvent): void {
    this.#tally = tally(this.#tally, event)
    this.#seq++
    if (this.#manifest.mode === "record" && isEvent(event, "run.end") && FATAL_SIGNAL.test(event.data.signal ?? ""))
      this.#tally = { ...this.#tally, problem: `The agent was killed (${event.data.signal}).` }
  }

  /** At once, since the run may never be sealed. */
  #noteFailure(): void {
    this.#attempt((files) => files?.giveBackSpace())
    this.amend({ problem: this.#failure })
  }

  /** Only a successor needs it, so a full temporary folder is no reason to stop. */
  #saveMemory(): void {
    try {
      this.#memory.append(this.#redactor.takeNews())
    } catch {}
  }

  #attempt(write: (files: RunFiles | undefined) => void): void {
    try {
      write(this.#files)
    } catch (cause) {
      this.#failure ??= `The recording stopped after ${this.#seq} events: ${messageOf(cause)}`
    }
  }
}
