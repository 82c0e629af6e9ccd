import { basename, join } from "node:path"
import { mayBeLive } from "../../services/lib/run-lock.ts"
import { misuse } from "../../spec/errors.ts"
import { involves, listComparisons, removeComparison } from "../store/comparisons.ts"
import { forgetPages } from "../store/pages.ts"
import type { Project } from "../store/project.ts"
import { type StoredRun, scanRuns } from "../store/runs.ts"
import { filesIn } from "../store/sizes.ts"
import { removeRun } from "../store/swap.ts"
import { type Candidate, type Retention, runsToKeep, totalOf } from "../upkeep/retention.ts"

export interface GcOptions extends Retention {
  /** Only say what would go. */
  readonly dryRun?: boolean
}

export interface GcResult {
  readonly dryRun: boolean
  readonly removed: readonly string[]
  readonly kept: readonly string[]
  /** A comparison goes with the last of its forks. */
  readonly removedComparisons: readonly string[]
  /** Runs that the rules would have removed. An unreadable one may only be too new, so it is left for the user. */
  readonly spared: readonly { readonly runId: string; readonly reason: "live" | "parent" | "unreadable" }[]
  readonly freedBytes: number
  readonly keptBytes: number
}

const candidate = ({ dir, manifest }: StoredRun): Candidate => ({
  id: basename(dir),
  startedAt: Date.parse(manifest.startedAt),
  parent: manifest.parent?.runId,
  isLive: mayBeLive(dir),
  files: new Map(filesIn(dir)),
})

function comparisonsGoing(project: Project, runs: readonly StoredRun[], removed: readonly string[]): string[] {
  const going = new Set(removed)
  return listComparisons(project)
    .filter((comparison) => {
      const forks = runs.filter(({ manifest }) => manifest.fork?.comparison?.id === comparison.id)
      return forks.length > 0
        ? forks.every(({ dir }) => going.has(basename(dir)))
        : removed.some((id) => involves(comparison, id))
    })
    .map(({ id }) => id)
}

export function gc(project: Project, { dryRun = false, olderThanMs, keep, maxBytes }: GcOptions): GcResult {
  const amounts = [olderThanMs, keep, maxBytes].filter((amount) => amount !== undefined)
  if (amounts.length === 0) throw misuse("Say what to remove: --older-than 7d, --keep 20 or --max-size 2GB.")
  if (!amounts.every((amount) => amount >= 0)) throw misuse("An age, a count or a size cannot be below 0.")
  const { runs, unreadable } = scanRuns(project)
  const candidates = runs.map(candidate)
  const { reasons, bytes } = runsToKeep(candidates, { olderThanMs, keep, maxBytes }, Date.now())
  const removed = candidates.map(({ id }) => id).filter((id) => !reasons.has(id))
  const removedComparisons = comparisonsGoing(project, runs, removed)
  if (!dryRun && removed.length > 0) forgetPages(project)
  for (const id of dryRun ? [] : removedComparisons) removeComparison(project, id)
  // Newest first, so that an interrupted gc leaves no replay without its recording.
  for (const id of dryRun ? [] : removed) removeRun(join(project.runs, id))
  return {
    dryRun,
    removed,
    kept: candidates.map(({ id }) => id).filter((id) => reasons.has(id)),
    removedComparisons,
    spared: [
      ...[...reasons].flatMap(([runId, reason]) => (reason === "wanted" ? [] : { runId, reason })),
      ...unreadable.map(({ dir }) => ({ runId: basename(dir), reason: "unreadable" as const })),
    ],
    freedBytes: totalOf(new Map(candidates.flatMap(({ files }) => [...files]))) - bytes,
    keptBytes: bytes,
  }
}
