// Takes a bundle from anyone: all of it is unpacked and verified aside, before any of it reaches the store.
import { existsSync, renameSync, rmSync } from "node:fs"
import { join } from "node:path"
import type { Readable } from "node:stream"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { lockRun, mayBeLive } from "../../services/lib/run-lock.ts"
import { BUNDLE_LIMITS, type BundleHeader, runsIn } from "../../spec/bundle.ts"
import { OrcaError } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import { readManifest } from "../../spec/reader.ts"
import type { CallOptions } from "../api/options.ts"
import { forgetPages } from "../store/pages.ts"
import type { Project } from "../store/project.ts"
import { draftOf, swapInDraft } from "../store/swap.ts"
import { verifyRun } from "../upkeep/verify.ts"
import { badBundle, unpack } from "./archive.ts"
import { withStaging } from "./staging.ts"

export interface ImportOptions extends CallOptions {
  /** Replace a different run with the same id. */
  readonly force?: boolean
  /** The most that the bundle may unpack to. */
  readonly maxBytes?: number
}

export interface ImportResult {
  readonly runId: string
  readonly dir: string
  readonly status: "installed" | "replaced" | "unchanged"
  /** The run that it came from, if the bundle held it. One that was here already is never replaced. */
  readonly parent?: { readonly runId: string; readonly status: "installed" | "kept" }
  readonly snapshots: boolean
  readonly files: number
  readonly bytes: number
}

function requireWhole(dir: string, id: string): void {
  const { runId, sealed, problems } = verifyRun(dir)
  if (problems[0]) throw badBundle(`${id} has been altered or damaged. ${problems[0].message}`)
  if (!sealed) throw badBundle(`${id} has no integrity digest.`)
  if (runId !== id) throw badBundle(`the folder ${id} holds ${runId}.`)
  // An archive has no empty folders, and git needs these.
  const { fs, blobs } = runPaths(dir)
  for (const folder of [blobs, ...(existsSync(fs) ? [join(fs, "refs"), join(fs, "objects")] : [])])
    makePrivateFolder(folder)
}

export async function unpackVerified(
  source: Readable,
  folder: string,
  { maxBytes = BUNDLE_LIMITS.bytes, expected }: { maxBytes?: number; expected?: string },
): Promise<BundleHeader> {
  const header = await unpack(source, folder, maxBytes)
  if (expected && header.run !== expected) throw badBundle(`it holds ${header.run}, and not ${expected}.`)
  for (const id of runsIn(header)) requireWhole(join(folder, id), id)
  if (
    header.parent &&
    (header.parent === header.run || header.parent !== readManifest(join(folder, header.run)).parent?.runId)
  )
    throw badBundle(`${header.run} did not come from ${header.parent}.`)
  return header
}

const hasSnapshots = (dir: string): boolean => existsSync(runPaths(dir).fs)

/** Whether the run that is here is whole, and holds all that the arriving one does. */
const addsNothing = (arriving: string, here: string): boolean =>
  (hasSnapshots(here) || !hasSnapshots(arriving)) &&
  verifyRun(here).ok &&
  readManifest(here).digests?.events === readManifest(arriving).digests?.events

function decide(arriving: string, dir: string, id: string, force: boolean): ImportResult["status"] {
  if (!existsSync(dir)) return "installed"
  if (mayBeLive(dir))
    throw new OrcaError({ reason: "locked", message: `${id} is being written here. Wait until it ends.` })
  if (force) return "replaced"
  if (addsNothing(arriving, dir)) return "unchanged"
  throw new OrcaError({
    reason: "exists",
    message: `A different copy of ${id} is here already. Pass --force to replace it.`,
  })
}

function replace(project: Project, arriving: string, dir: string): void {
  const unlock = lockRun(dir)
  try {
    renameSync(arriving, draftOf(dir))
    forgetPages(project)
    swapInDraft(dir)
  } finally {
    rmSync(draftOf(dir), { recursive: true, force: true })
    unlock()
  }
}

/** `open` is called once there is somewhere to unpack to. */
export const installBundle = (
  project: Project,
  open: () => Readable,
  options: ImportOptions & { expected?: string },
): Promise<ImportResult> =>
  withStaging(project, async (folder) => {
    const { run: runId, parent, files, bytes } = await unpackVerified(open(), folder, options)
    options.signal?.throwIfAborted()
    const [arriving, dir] = [join(folder, runId), join(project.runs, runId)]
    const status = decide(arriving, dir, runId, options.force ?? false)
    const needsParent = parent !== undefined && !existsSync(join(project.runs, parent))
    if (needsParent) renameSync(join(folder, parent), join(project.runs, parent))
    if (status === "installed") renameSync(arriving, dir)
    if (status === "replaced") replace(project, arriving, dir)
    return {
      ...{ runId, dir, status, files, bytes },
      parent: parent === undefined ? undefined : { runId: parent, status: needsParent ? "installed" : "kept" },
      snapshots: hasSnapshots(dir),
    }
  })
