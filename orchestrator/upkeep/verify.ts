// Checks a run folder against its own schema, order and digests. It runs nothing and trusts nothing in it.
import { createHash } from "node:crypto"
import { closeSync, fstatSync, readSync } from "node:fs"
import { basename, join } from "node:path"
import { CHECKSUM_BYTES, closingChecksum, digestsOf, isSelfChecking } from "../../services/lib/seal.ts"
import { readRepositoryState } from "../../services/lib/snapshots/git-state.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { readStartState } from "../../services/lib/snapshots/start-state.ts"
import { messageOf } from "../../spec/errors.ts"
import { isEvent, type StoredEvent } from "../../spec/events.ts"
import { integrityDigest } from "../../spec/integrity.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Digests, Manifest } from "../../spec/manifest.ts"
import { readField, readManifest, storedEvents } from "../../spec/reader.ts"
import { openPlainFile, runFiles } from "../../spec/run-files.ts"
import { type RunState, stateOf } from "../store/runs.ts"
import { OrderCheck } from "./order-check.ts"
import { reachableObjects } from "./snapshot-objects.ts"

const MOST_PROBLEMS = 50

export interface VerifyProblem {
  readonly check: "files" | "schema" | "order" | "blobs" | "snapshots" | "integrity"
  readonly message: string
}

export interface VerifyResult {
  readonly runId: string
  readonly ok: boolean
  readonly status: RunState | "unreadable"
  /** False for a run that is live or has died. It has no digest, so a changed event line would go unseen. */
  readonly sealed: boolean
  readonly checked: { readonly events: number; readonly blobs: number; readonly objects: number }
  readonly problems: readonly VerifyProblem[]
}

const PART_NAMES: Record<keyof Digests, string> = {
  events: "events.jsonl",
  blobs: "A file in blobs/",
  fs: "A file in fs/",
  redactions: "redactions.json",
}

class Findings {
  readonly problems: VerifyProblem[] = []

  add(check: VerifyProblem["check"], message: string | undefined): void {
    if (message && this.problems.length < MOST_PROBLEMS) this.problems.push({ check, message })
  }

  attempt<Value>(check: VerifyProblem["check"], work: () => Value): Value | undefined {
    try {
      return work()
    } catch (cause) {
      this.add(check, messageOf(cause).replace(/^The run \S+ is damaged: /, ""))
      return undefined
    }
  }
}

function matchesItsChecksum(path: string): boolean {
  const file = openPlainFile(path)
  const end = fstatSync(file).size - CHECKSUM_BYTES
  const digest = createHash("sha1")
  const buffer = Buffer.allocUnsafe(1 << 20)
  for (let at = 0; at < end; at += buffer.length) {
    digest.update(buffer.subarray(0, readSync(file, buffer, 0, Math.min(buffer.length, end - at), at)))
  }
  closeSync(file)
  return digest.digest("hex") === closingChecksum(path)
}

function checkEvents(dir: string, findings: Findings): { events: number; blobs: number; trees: Set<string> } {
  const order = new OrderCheck()
  const blobs = new Set<string>()
  const trees = new Set<string>()
  const check = (event: StoredEvent): void => {
    findings.add("order", order.next(event))
    for (const [field, ref] of Object.entries(event.spilled ?? {})) {
      if (!blobs.has(ref.blob)) findings.attempt("blobs", () => readField(dir, event, field, ref))
      blobs.add(ref.blob)
    }
    if (isEvent(event, "fs.snapshot")) trees.add(event.data.tree)
  }
  findings.attempt("schema", () => {
    for (const event of storedEvents(dir)) check(event)
  })
  return { events: order.count, blobs: blobs.size, trees }
}

function checkSnapshots(dir: string, trees: ReadonlySet<string>, findings: Findings): number {
  const { fs } = runPaths(dir)
  findings.attempt("snapshots", () => [readStartState(fs), readRepositoryState(fs)])
  let objects = 0
  findings.attempt("snapshots", () => {
    const store = new ObjectStore(fs)
    for (const { type, oid } of reachableObjects(store, trees)) {
      if (type === "blob") findings.attempt("snapshots", () => store.read(type, oid))
      objects++
    }
  })
  return objects
}

function checkDigests(dir: string, manifest: Manifest, findings: Findings): void {
  const { digests, integrity, status } = manifest
  if (status === "recording" && !digests && !integrity) return
  if (integrity !== integrityDigest(manifest)) findings.add("integrity", "manifest.json does not match its digest.")
  const actual = digests && findings.attempt("integrity", () => digestsOf(dir))
  for (const [part, name] of Object.entries(PART_NAMES) as [keyof Digests, string][]) {
    if (actual && actual[part] !== digests?.[part]) findings.add("integrity", `${name} has changed or is missing.`)
  }
}

/** Never throws: whatever is wrong with the folder is in `problems`. */
export function verifyRun(dir: string): VerifyResult {
  const findings = new Findings()
  const { problems } = findings
  const files = findings.attempt("files", () => runFiles(dir))
  const manifest = files && findings.attempt("schema", () => readManifest(dir))
  if (!files || !manifest) {
    const checked = { events: 0, blobs: 0, objects: 0 }
    return { runId: basename(dir), ok: false, status: "unreadable", sealed: false, checked, problems }
  }
  const { trees, ...counts } = checkEvents(dir, findings)
  for (const path of files.filter(isSelfChecking)) {
    const isWhole = findings.attempt("snapshots", () => matchesItsChecksum(join(dir, path)))
    if (isWhole === false) findings.add("snapshots", `${path} does not match its checksum.`)
  }
  const objects = manifest.snapshotsLeftOut ? 0 : checkSnapshots(dir, trees, findings)
  checkDigests(dir, manifest, findings)
  return {
    runId: manifest.id,
    ok: problems.length === 0,
    status: stateOf({ dir, manifest }),
    sealed: manifest.integrity !== undefined,
    checked: { ...counts, objects },
    problems,
  }
}
