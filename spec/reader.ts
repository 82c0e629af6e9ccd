import { closeSync, readSync } from "node:fs"
import { gunzipSync } from "node:zlib"
import { messageOf, OrcaError } from "./errors.ts"
import { type BlobRef, StoredEvent, type TraceEvent } from "./events.ts"
import { sha256 } from "./integrity.ts"
import { asNumber, asObject, parseJson } from "./json.ts"
import { blobPath, runPaths } from "./layout.ts"
import { LIMITS } from "./limits.ts"
import { FORMAT, Manifest } from "./manifest.ts"
import { problemWithNesting } from "./nesting.ts"
import { damaged, openPlainFile, readPlainFile, runFiles } from "./run-files.ts"
import { problemWith, problemWithData, problemWithField } from "./validation.ts"
import { eventsAsHeld } from "./without-snapshots.ts"

export { damaged }

export interface Run {
  readonly dir: string
  readonly manifest: Manifest
  /** In clock order, which is `seq` order but for events that reached the writer late. */
  readonly events: readonly TraceEvent[]
}

const PAST_PAYLOAD_LIMIT = `is past the limit of ${LIMITS.payloadBytes / 2 ** 20} MiB`

const WHY_UNREADABLE: Record<string, string> = {
  ENOENT: "it is missing",
  ELOOP: "it is a link",
  ERR_BUFFER_TOO_LARGE: `it ${PAST_PAYLOAD_LIMIT}`,
}

function reading<Value>(dir: string, what: string, read: () => Value): Value {
  try {
    return read()
  } catch (cause) {
    const why = WHY_UNREADABLE[(cause as NodeJS.ErrnoException).code ?? ""] ?? messageOf(cause)
    throw damaged(dir, `cannot read ${what} (${why}).`)
  }
}

export function readManifest(dir: string): Manifest {
  const value = reading(dir, "manifest.json", () =>
    JSON.parse(new TextDecoder().decode(readPlainFile(runPaths(dir).manifest, LIMITS.manifestBytes))),
  )
  const format = asNumber(asObject(value).format) ?? 0
  if (format > FORMAT) {
    throw new OrcaError({ reason: "too-new", message: `This trace uses format ${format}. Upgrade orca to read it.` })
  }
  const problem = problemWithNesting(value) ?? problemWith(Manifest, value)
  if (problem) throw damaged(dir, `manifest.json: ${problem}`)
  return value
}

const readBlob = (dir: string, ref: BlobRef): unknown =>
  reading(dir, `blob ${ref.blob}`, () => {
    const json = gunzipSync(readPlainFile(blobPath(dir, ref.blob)), { maxOutputLength: LIMITS.payloadBytes })
    if (sha256(json) !== ref.blob) throw new Error("it has been altered")
    return JSON.parse(json.toString())
  })

/** The checked value of a spilled field. */
export function readField(dir: string, event: TraceEvent, field: string, ref: BlobRef): unknown {
  const value = readBlob(dir, ref)
  const problem = problemWithNesting(value) ?? problemWithField(event.type, field, value)
  if (problem) throw damaged(dir, `event ${event.seq}: ${problem}`)
  return value
}

/** The whole lines of events.jsonl. What follows the last line end was torn by a crash, or is still being written. */
export function* eventLines(dir: string): Generator<string> {
  const file = reading(dir, "events.jsonl", () => openPlainFile(runPaths(dir).events))
  const decoder = new TextDecoder()
  const buffer = Buffer.allocUnsafe(1 << 16)
  let rest = ""
  try {
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      const lines = decoder.decode(buffer.subarray(0, size), { stream: true }).split("\n")
      lines[0] = rest + lines[0]
      rest = lines.pop() ?? ""
      if (rest.length > LIMITS.payloadBytes) throw damaged(dir, `a line of events.jsonl ${PAST_PAYLOAD_LIMIT}.`)
      for (const line of lines) yield line.trimEnd()
    }
  } finally {
    closeSync(file)
  }
}

export function* storedEvents(dir: string, lines: Iterable<string> = eventLines(dir)): Generator<StoredEvent> {
  let lineNumber = 0
  for (const line of lines) {
    if (++lineNumber > LIMITS.events) throw damaged(dir, `it is past the limit of ${LIMITS.events} events.`)
    if (line === "") continue
    const event = parseJson(line) as StoredEvent | undefined
    const problem = event
      ? (problemWithNesting(event.data) ??
        problemWith(StoredEvent, event) ??
        problemWithData(event.type, event.data, event.spilled))
      : "it is not JSON."
    if (!event || problem) throw damaged(dir, `line ${lineNumber} of events.jsonl: ${problem}`)
    yield event
  }
}

/** A spilled field is read when it is first used, so a projection pays only for the blobs that it looks at. */
function withSpilledFields(dir: string, { spilled = {}, ...event }: StoredEvent): TraceEvent {
  for (const [field, ref] of Object.entries(spilled)) {
    const get = (): unknown => {
      const value = readField(dir, event, field, ref)
      Object.defineProperty(event.data, field, { value })
      return value
    }
    Object.defineProperty(event.data, field, { get, enumerable: true, configurable: true })
  }
  return event
}

/** Streams a run's events in `seq` order: all of them, or those of the given lines of its log. */
export function* streamEvents(dir: string, lines?: Iterable<string>): Generator<TraceEvent> {
  for (const event of storedEvents(dir, lines)) yield withSpilledFields(dir, event)
}

export function readRun(dir: string): Run {
  const manifest = readManifest(dir)
  // Whoever has a `Run` may open its snapshots, so links among them are refused here.
  runFiles(dir)
  return { dir, manifest, events: eventsAsHeld(manifest, streamEvents(dir)).sort((a, b) => a.clock - b.clock) }
}
