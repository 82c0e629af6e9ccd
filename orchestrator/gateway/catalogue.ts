// The runs on a shelf. Servers share it with no lock: a run exists once its record does, and that is written last.
import { randomBytes } from "node:crypto"
import type { Readable } from "node:stream"
import { OrcaError } from "../../spec/errors.ts"
import { type Receipt, type RemoteRun, type RunPage, Source } from "../../spec/gateway.ts"
import { readObject } from "./open-shelf.ts"
import type { LocalFile, Shelf } from "./shelf.ts"

const READS_AT_ONCE = 25
const END_OF_TIME = 10 ** 14 - 1

export interface Entry {
  readonly run: RemoteRun
  /** The same for every copy of one recording, with snapshots or without. */
  readonly eventsDigest: string
}

interface RunRecord extends Entry {
  /** The bundle's name, which no other upload has. */
  readonly bundle: string
}

const recordOf = (runId: string): string => `runs/${runId}.json`

/** Sorts newest first, so that a page of the listing is the start of a folder. */
function markOf({ runId, startedAt = "" }: RemoteRun): string {
  const time = Math.min(Math.max(Date.parse(startedAt) || 0, 0), END_OF_TIME)
  return `${String(END_OF_TIME - time).padStart(14, "0")}-${runId}`
}

const markPathOf = (run: RemoteRun): string => `by-time/${run.source}/${markOf(run)}`

/** Throws when the arriving copy may not take the place of the one that is held. */
export function outcomeOf(held: Entry, arriving: Entry, mayReplace: boolean): Receipt["status"] {
  const { runId, by, source, snapshots } = held.run
  const isSameRecording = held.eventsDigest === arriving.eventsDigest
  const isOwn = source === arriving.run.source && by === arriving.run.by
  const addsSnapshots = arriving.run.snapshots && !snapshots
  if (isOwn && (mayReplace || (isSameRecording && addsSnapshots))) return "replaced"
  if (isSameRecording && !addsSnapshots && !mayReplace) return "unchanged"
  const next = isOwn ? "Pass --replace to replace it." : "It came under another name, so you cannot replace it."
  throw new OrcaError({ reason: "exists", message: `A different copy of ${runId} is on the gateway. ${next}` })
}

export class Catalogue {
  constructor(private readonly shelf: Shelf) {}

  async add(entry: Entry, file: LocalFile, mayReplace = false): Promise<Receipt> {
    const { runId } = entry.run
    const { shelf } = this
    let held = await this.#record(runId)
    if (held && outcomeOf(held, entry, mayReplace) === "unchanged") return { runId, status: "unchanged" }
    const bundle = `bundles/${runId}-${randomBytes(8).toString("hex")}.orca`
    const record: RunRecord = { ...entry, run: { ...entry.run, bytes: file.bytes }, bundle }
    await shelf.upload(bundle, file)
    await shelf.write(markPathOf(entry.run), runId)
    if (await shelf.create(recordOf(runId), JSON.stringify(record))) return { runId, status: "stored" }

    held = await this.#record(runId)
    if (!held) throw new Error(`The store has a record of ${runId}, and does not give it back.`)
    // A retried write can be refused because its first try went through.
    if (held.bundle === bundle) return { runId, status: "stored" }
    let spare = bundle
    try {
      const status = outcomeOf(held, entry, mayReplace)
      if (status === "replaced") {
        // A write that fails may have happened all the same, so then both bundles stay.
        spare = ""
        await shelf.write(recordOf(runId), JSON.stringify(record))
        spare = held.bundle
      }
      return { runId, status }
    } finally {
      if (spare) await shelf.remove(spare)
    }
  }

  async open(runId: string): Promise<{ content: Readable; bytes: number }> {
    // Twice, since a replacement can remove the bundle between the two reads.
    for (let tries = 0; tries < 2; tries++) {
      const record = await this.#record(runId)
      if (!record) throw new OrcaError({ reason: "no-such-run", message: `There is no ${runId} here.` })
      const content = await this.shelf.open(record.bundle)
      if (content) return { content, bytes: record.run.bytes ?? 0 }
    }
    throw new Error(`The bundle of ${runId} is missing from the store.`)
  }

  /** Reads one page of marks and their records, however many runs there are. */
  async list(limit: number, source?: Source, after?: string): Promise<RunPage> {
    const sources = source ? [source] : Source.literals
    const found = await Promise.all(sources.map((each) => this.shelf.list(`by-time/${each}`, limit + 1, after)))
    const all = [...new Set(found.flat())].sort()
    const marks = all.slice(0, limit)
    const runs: RemoteRun[] = []
    for (let at = 0; at < marks.length; at += READS_AT_ONCE) {
      const batch = marks.slice(at, at + READS_AT_ONCE)
      const records = await Promise.all(batch.map((mark) => this.#record(mark.replace(/^\d+-/, ""))))
      // An upload that failed or lost a race leaves a mark that no record agrees with.
      for (const [index, record] of records.entries())
        if (record && markOf(record.run) === batch[index] && sources.includes(record.run.source)) runs.push(record.run)
    }
    return { runs, next: all.length > limit ? marks.at(-1) : undefined }
  }

  #record(runId: string): Promise<RunRecord | undefined> {
    return readObject(this.shelf, recordOf(runId))
  }
}
