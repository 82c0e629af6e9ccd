// One pass of a cleaner over a whole run. With no target it is a scan; with one, it writes the clean copy there.

import { appendFileSync, closeSync, existsSync, openSync } from "node:fs"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { spill, writeBlobs } from "../../services/lib/spill.ts"
import { OrcaError } from "../../spec/errors.ts"
import type { TraceEvent } from "../../spec/events.ts"
import { omit } from "../../spec/json.ts"
import { PRIVATE_FILE, runPaths } from "../../spec/layout.ts"
import { Manifest } from "../../spec/manifest.ts"
import { readManifest, streamEvents } from "../../spec/reader.ts"
import { runFiles } from "../../spec/run-files.ts"
import { type Tally, tally } from "../../spec/tally.ts"
import { problemWith, problemWithData } from "../../spec/validation.ts"
import { withoutSnapshots } from "../../spec/without-snapshots.ts"
import { DIED } from "../store/runs.ts"
import { cleanSnapshots } from "./clean-snapshots.ts"
import type { Cleaner } from "./cleaner.ts"
import { pacer } from "./pacer.ts"
import { treesOf } from "./snapshot-objects.ts"

export interface CleanJob {
  readonly dir: string
  readonly cleaner: Cleaner
  /** An empty folder. It gets all but the manifest, which is returned for the caller to seal. */
  readonly target?: string
  /** Leave the snapshots out. */
  readonly dropFs?: boolean
  readonly knownClean?: Set<string>
}

const SEAL = ["digests", "signature", "integrity"]

const partOfFormat = (problem: string): OrcaError =>
  new OrcaError({
    reason: "unscrubbable",
    message: `That text is part of the trace format itself, so nothing was changed. Give more of it. (${problem})`,
  })

function cleanEvent(event: TraceEvent, { cleaner, dropFs }: CleanJob, ids: ReadonlyMap<string, string>): TraceEvent {
  const kept = dropFs ? withoutSnapshots(event) : event
  const objects = Object.entries(kept.type.startsWith("fs.") ? kept.data : {}).flatMap(([field, value]) =>
    typeof value === "string" && ids.has(value) ? [[field, ids.get(value)]] : [],
  )
  const cleaned = cleaner.event(kept)
  return { ...cleaned, data: { ...cleaned.data, ...Object.fromEntries(objects) } }
}

async function cleanEvents(job: CleanJob, ids: ReadonlyMap<string, string>): Promise<Tally> {
  const { dir, target } = job
  if (target) makePrivateFolder(runPaths(target).blobs)
  const log = target && openSync(runPaths(target).events, "wx", PRIVATE_FILE)
  const pace = pacer()
  let totals: Tally = {}
  try {
    for (const event of streamEvents(dir)) {
      await pace()
      const cleaned = cleanEvent(event, job, ids)
      const problem = problemWithData(cleaned.type, cleaned.data)
      if (problem && target) throw partOfFormat(`event ${event.seq}: ${problem}`)
      if (!problem) totals = tally(totals, cleaned)
      if (!log || !target) continue
      const spilled = spill(cleaned, cleaned.seq)
      writeBlobs(target, spilled)
      appendFileSync(log, `${spilled.line}\n`)
    }
  } finally {
    if (log) closeSync(log)
  }
  return totals
}

/** The first prompt is taken from the clean events again, because it was cut short and may end in half a secret. */
function cleanManifest(manifest: Manifest, totals: Tally, { cleaner, dropFs, target }: CleanJob): Manifest {
  const { id, startedAt, endedAt, parent, status, layers } = manifest
  const text = omit(manifest, [...SEAL, "id", "startedAt", "endedAt", "parent", "counts", "firstPrompt"]) as Manifest
  const rest = cleaner.value(text, { part: "manifest", place: "manifest.json" }, "local")
  const cleaned: Manifest = {
    ...rest,
    ...totals,
    ...{ id, startedAt, endedAt, parent },
    status: status === "recording" ? "incomplete" : status,
    problem: rest.problem ?? totals.problem ?? (status === "recording" ? DIED : undefined),
    layers: dropFs ? layers.filter((layer) => layer !== "fswatch") : layers,
  }
  const problem = target && problemWith(Manifest, cleaned)
  if (problem) throw partOfFormat(`manifest.json: ${problem}`)
  return cleaned
}

export async function cleanRun(job: CleanJob): Promise<Manifest> {
  const { dir, cleaner, target, dropFs, knownClean } = job
  runFiles(dir)
  const manifest = readManifest(dir)
  const source = runPaths(dir).fs
  const ids =
    dropFs || !existsSync(source)
      ? new Map<string, string>()
      : await cleanSnapshots({
          source,
          trees: treesOf(dir),
          cleaner,
          knownClean,
          target: target && runPaths(target).fs,
        })
  return cleanManifest(manifest, await cleanEvents(job, ids), job)
}
