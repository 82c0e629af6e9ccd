import type { WriterConfig } from "../../spec/bus.ts"
import { messageOf } from "../../spec/errors.ts"
import type { ReportedEvent } from "../../spec/events.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { readManifest, streamEvents } from "../../spec/reader.ts"
import { type Tally, tally } from "../../spec/tally.ts"
import { rewriteValue } from "../lib/redaction/events.ts"
import { Redactor } from "../lib/redaction/redactor.ts"
import { prepare } from "./pipeline.ts"
import { RunFiles } from "./run-files.ts"

/** Numbers and stores one run's events. When the disk fails, the recording ends and nothing else does. */
export class RunWriter {
  /** The events that were stored before this writer started. */
  readonly storedIds = new Set<string>()
  readonly #redactor: Redactor
  #files?: RunFiles
  #manifest: Manifest
  #tally: Tally = {}
  #failure?: string
  #seq = 0
  #sealed?: Manifest

  constructor({ dir, manifest, redaction, signingKey }: WriterConfig, resuming: boolean) {
    this.#redactor = new Redactor(redaction)
    this.#manifest = manifest
    this.#attempt(() => {
      this.#files = new RunFiles(dir, resuming, signingKey)
      for (const event of streamEvents(dir)) {
        this.storedIds.add(event.id)
        this.#tally = tally(this.#tally, event)
        this.#seq++
      }
      this.amend(this.#seq > 0 ? readManifest(dir) : {})
      this.#files.reserveSpace()
    })
  }

  write(events: readonly ReportedEvent[]): void {
    for (const event of events) {
      if (this.#failure || this.#sealed) return
      const prepared = prepare(event, this.#seq, this.#redactor)
      this.#attempt((files) => {
        files?.append(prepared)
        this.#tally = tally(this.#tally, { ...prepared.event, seq: this.#seq++ })
      })
    }
  }

  amend(fields: Partial<Manifest>): void {
    this.#manifest = { ...this.#manifest, ...fields }
    this.#attempt((files) => files?.writeManifest(this.#redactedManifest()))
  }

  seal(): Manifest {
    if (this.#sealed) return this.#sealed
    this.#attempt((files) => files?.freeReserve())
    this.#attempt((files) => files?.writeRedactions(this.#redactor.counts))
    const unended = this.#tally.exitCode === undefined ? "orca stopped before the agent did." : undefined
    const problem = this.#failure ?? this.#tally.problem ?? unended
    const manifest: Manifest = {
      ...this.#redactedManifest(),
      ...this.#tally,
      status: problem ? "incomplete" : "finished",
      problem,
      endedAt: new Date().toISOString(),
    }
    this.#attempt((files) => {
      files?.seal(manifest)
      files?.close()
    })
    this.#sealed = this.#failure ? { ...manifest, status: "incomplete", problem: this.#failure } : manifest
    return this.#sealed
  }

  #redactedManifest(): Manifest {
    return rewriteValue(this.#manifest, this.#redactor.find)
  }

  #attempt(write: (files: RunFiles | undefined) => void): void {
    try {
      write(this.#files)
    } catch (cause) {
      this.#failure ??= `The recording stopped after ${this.#seq} events: ${messageOf(cause)}`
    }
  }
}
