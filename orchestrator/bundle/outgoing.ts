// Makes the copy of a run that leaves the machine: its own bytes, under a manifest that says what stayed behind.
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { mayBeLive } from "../../services/lib/run-lock.ts"
import { digestsOf, sealRun } from "../../services/lib/seal.ts"
import { runsIn } from "../../spec/bundle.ts"
import { OrcaError } from "../../spec/errors.ts"
import { integrityDigest } from "../../spec/integrity.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { damaged, readManifest, storedEvents, streamEvents } from "../../spec/reader.ts"
import { tally } from "../../spec/tally.ts"
import type { CallOptions } from "../api/options.ts"
import type { Project } from "../store/project.ts"
import { DIED, type StoredRun } from "../store/runs.ts"
import { verifyRun } from "../upkeep/verify.ts"
import { type Packing, packingOf } from "./archive.ts"
import { carry, copyOwnSnapshots } from "./own-snapshots.ts"
import { refuseSecrets, secretsIn } from "./secrets.ts"
import { uncommittedFiles } from "./uncommitted.ts"

export interface BundleOptions extends CallOptions {
  /** Take the snapshots along. They are the project's files, unredacted. */
  readonly fs?: boolean
  /** Go ahead although the scan finds a secret. */
  readonly force?: boolean
}

/** The copy gets a new seal, which would hide any damage. */
function openIntact(dir: string): StoredRun {
  const manifest = readManifest(dir)
  if (manifest.status === "recording" && mayBeLive(dir))
    throw new OrcaError({ reason: "locked", message: `${manifest.id} is still being written. Wait until it ends.` })
  const hasDied = manifest.status === "recording" && !manifest.digests
  if (hasDied) {
    let totals = {}
    for (const event of streamEvents(dir)) totals = tally(totals, event)
    return { dir, manifest: { ...manifest, problem: DIED, ...totals, status: "incomplete" } }
  }
  if (manifest.integrity !== integrityDigest(manifest) || !isDeepStrictEqual(manifest.digests, digestsOf(dir)))
    throw damaged(dir, "it does not match its digest. `orca verify` says where.")
  return { dir, manifest }
}

function parentOf(project: Project, { dir, manifest: { id, mode, parent } }: StoredRun): StoredRun | undefined {
  if (!parent || parent.runId === id) return undefined
  const found = [dirname(dir), project.runs]
    .map((folder) => join(folder, parent.runId))
    .find((folder) => existsSync(runPaths(folder).manifest))
  if (found || mode !== "replay") return found ? openIntact(found) : undefined
  const message = `${id} is a replay, and its responses are in ${parent.runId}, which is gone.`
  throw new OrcaError({ reason: "no-such-run", message })
}

function filesWithoutSnapshots(dir: string): Set<string> {
  const files = new Set(["events.jsonl", ...(existsSync(runPaths(dir).redactions) ? ["redactions.json"] : [])])
  for (const { spilled = {} } of storedEvents(dir))
    for (const { blob } of Object.values(spilled)) files.add(`blobs/${blob}.json.gz`)
  return files
}

async function stageRun(project: Project, run: StoredRun, folder: string, withSnapshots: boolean): Promise<void> {
  const { dir, manifest } = run
  const target = join(folder, manifest.id)
  makePrivateFolder(target)
  for (const path of filesWithoutSnapshots(dir)) carry(dir, target, path)
  const hasSnapshots = existsSync(runPaths(dir).fs)
  if (hasSnapshots && withSnapshots) await copyOwnSnapshots(dir, target)
  const snapshotsLeftOut: Manifest["snapshotsLeftOut"] =
    hasSnapshots && !withSnapshots ? await uncommittedFiles(project.root, run) : manifest.snapshotsLeftOut
  // Unsigned, so that it asks before it runs, wherever it arrives.
  sealRun(target, { ...manifest, snapshotsLeftOut })
  const [problem] = verifyRun(target).problems
  if (problem) throw damaged(dir, problem.message)
}

/** Puts a run, and the one that it came from, into an empty folder. */
export async function stageRuns(
  project: Project,
  dir: string,
  folder: string,
  withSnapshots: boolean,
): Promise<Packing> {
  const run = openIntact(dir)
  const parent = parentOf(project, run)
  for (const each of parent ? [parent, run] : [run]) await stageRun(project, each, folder, withSnapshots)
  return packingOf(folder, { run: run.manifest.id, parent: parent?.manifest.id })
}

export const stagedFolders = ({ folder, header }: Packing): string[] => runsIn(header).map((id) => join(folder, id))

/** Stages a run and scans exactly what would leave. `secrets` are the places that `force` let through. */
export async function prepareBundle(
  project: Project,
  dir: string,
  folder: string,
  { fs = false, force, signal, onProgress }: BundleOptions,
): Promise<Packing & { secrets: string[] }> {
  onProgress?.({ message: "Checking the run" })
  const packing = await stageRuns(project, dir, folder, fs)
  signal?.throwIfAborted()
  onProgress?.({ message: "Scanning for secrets" })
  const secrets = await secretsIn(project, stagedFolders(packing))
  signal?.throwIfAborted()
  if (!force) refuseSecrets(secrets)
  return { ...packing, secrets }
}
