import { existsSync } from "node:fs"
import { gzipSync } from "node:zlib"
import type { BlobRef, ReportedEvent, StoredEvent } from "../../spec/events.ts"
import { sha256 } from "../../spec/integrity.ts"
import { blobPath } from "../../spec/layout.ts"
import { LIMITS } from "../../spec/limits.ts"
import { writeAtomically } from "./files.ts"

/** Half the time of the default level, for a twentieth more bytes. */
const GZIP = { level: 3 }

/** An event as it goes to disk. */
export interface Spilled {
  readonly line: string
  /** JSON text by its hash. */
  readonly blobs: ReadonlyMap<string, string>
}

/** Call it after redaction: the hash of text with a secret in it would let a guess be tested. */
export function spill(event: ReportedEvent, seq: number): Spilled {
  const data: Record<string, unknown> = {}
  const spilled: Record<string, BlobRef> = {}
  const blobs = new Map<string, string>()
  for (const [field, value] of Object.entries(event.data)) {
    const json = JSON.stringify(value) ?? ""
    const bytes = Buffer.byteLength(json)
    if (bytes > LIMITS.payloadBytes) throw new Error(`the ${field} of a ${event.type} event is past the size limit.`)
    if (bytes <= LIMITS.inlineBytes) data[field] = value
    else {
      const blob = sha256(json)
      spilled[field] = { blob, bytes }
      blobs.set(blob, json)
    }
  }
  const stored: StoredEvent = { seq, ...event, data, ...(blobs.size > 0 && { spilled }) }
  return { line: JSON.stringify(stored), blobs }
}

export function writeBlobs(dir: string, { blobs }: Spilled): void {
  for (const [hash, json] of blobs) {
    const path = blobPath(dir, hash)
    if (!existsSync(path)) writeAtomically(path, gzipSync(json, GZIP))
  }
}
