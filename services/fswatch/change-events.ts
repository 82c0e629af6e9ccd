import { setImmediate as yieldToBus } from "node:timers/promises"
import { groupBy, someOf } from "../../spec/collections.ts"
import { LIMITS } from "../../spec/limits.ts"
import type { Reporter, Stamp } from "../lib/bus/reporter.ts"
import { diffFiles } from "../lib/line-diff.ts"
import { foldersAbove } from "../lib/snapshots/move.ts"
import type { ObjectStore } from "../lib/snapshots/object-store.ts"
import type { TreeEntry } from "../lib/snapshots/objects.ts"
import type { FileChange } from "../lib/snapshots/trees.ts"
import { isProgramsFolder } from "./ignore-rules.ts"
import type { Omission, Scan } from "./scanner.ts"

/** After this long on one snapshot's diffs, its other changes are listed without them. */
const DIFF_BUDGET_MS = 2000
const MOST_NAMED_PATHS = 200

const MIB = 1024 * 1024
const WHY: Partial<Record<Omission, string>> = {
  "too-large": `larger than ${LIMITS.fileBytes / MIB} MiB`,
  "over-limit": `past the limit of ${LIMITS.snapshotFiles} files or ${LIMITS.snapshotBytes / MIB} MiB`,
  unreadable: "unreadable",
}

function reportOmission(reporter: Reporter, reason: string, why: string, all: readonly string[], cause?: string): void {
  if (all.length === 0) return
  const message = `Left out of the snapshots as ${why}: ${someOf(all)}.`
  reporter.report("gap", { reason, message, paths: all.slice(0, MOST_NAMED_PATHS) }, { causes: [cause] })
}

export function reportLeftOutOfHome(reporter: Reporter, leftOut: Iterable<string>): void {
  reportOmission(reporter, "home", "programs' own data in HOME", [...leftOut].filter(isProgramsFolder))
}

/** Ignored and credential files are left out by design, and are no gap. */
export function reportLeftOut(reporter: Reporter, snapshot: Stamp, leftOut: ReadonlyMap<string, Omission>): void {
  for (const [omission, group] of groupBy(leftOut, ([, why]) => why)) {
    const why = WHY[omission]
    if (why)
      reportOmission(
        reporter,
        omission,
        why,
        group.map(([path]) => path),
        snapshot.id,
      )
  }
}

/** Whether the file only came into the snapshots or dropped out of them, and may have been on the disk throughout. */
function isLeftOutOnOneSide({ path, after }: FileChange, { takenIn, leftOut }: Scan): boolean {
  const paths = [...foldersAbove(path), path]
  if (after) return paths.some((top) => takenIn.has(top))
  return leftOut.get(path) === "too-large" || paths.some((top) => leftOut.get(top) === "unreadable")
}

export async function reportChanges(
  reporter: Reporter,
  store: ObjectStore,
  snapshot: Stamp,
  changes: readonly FileChange[],
  scan: Scan,
): Promise<void> {
  const deadline = performance.now() + DIFF_BUDGET_MS
  const content = (entry: TreeEntry | undefined): Buffer => (entry ? store.read("blob", entry.oid) : Buffer.alloc(0))
  for (const change of changes) {
    const { path, before, after } = change
    await yieldToBus()
    await reporter.room()
    const lines = performance.now() < deadline ? diffFiles(content(before), content(after)) : undefined
    const status = before ? (after ? "modified" : "deleted") : "added"
    const options = { stamp: reporter.stamp(snapshot), causes: [snapshot.id] }
    const leftOut = isLeftOutOnOneSide(change, scan) || undefined
    const data = { path, status, leftOut, before: before?.oid, after: after?.oid, ...lines } as const
    reporter.report("fs.change", data, options)
  }
}
