import { mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { gitBytes } from "../../services/lib/git.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { diffTrees } from "../../services/lib/snapshots/trees.ts"
import { misuse, OrcaError } from "../../spec/errors.ts"
import { type EventOf, eventsOf } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Run } from "../../spec/reader.ts"
import { toStored } from "../../spec/wire/encoding.ts"
import { attempt } from "../attempt.ts"
import { causeOf } from "../projections/exchanges.ts"
import { snapshotFor } from "../projections/file-states.ts"
import { privateFolder } from "../session/private-folder.ts"
import type { Project } from "../store/project.ts"
import { openRun } from "../store/runs.ts"
import { eventAt } from "./inspect.ts"

/** Both are events. The defaults are the run's start and its end. */
export interface SeqRange {
  readonly from?: number
  readonly to?: number
}

export interface PatchResult {
  readonly runId: string
  /** The two snapshots that were compared. */
  readonly from: number
  readonly to: number
  readonly files: readonly string[]
  /** In base64 when a text file in it is not UTF-8. */
  readonly patch: string
  readonly base64?: true
}

type Snapshot = EventOf<"fs.snapshot">

export function snapshotsAround({ events }: Run, { from, to }: SeqRange): [Snapshot, Snapshot] {
  const [first, last] = [
    snapshotFor(events, from === undefined ? -1 : eventAt(events, from).seq),
    snapshotFor(events, to === undefined ? Infinity : eventAt(events, to).seq),
  ]
  if (!first || !last) throw misuse("This run holds no snapshots of its files. It was recorded with --no-fs.")
  return [first, last]
}

export function pathsBetween({ dir }: Run, before: Snapshot, after: Snapshot): string[] {
  const store = new ObjectStore(runPaths(dir).fs)
  return [...diffTrees([store, store], before.data.tree, after.data.tree)].map(({ path }) => path)
}

/** The later snapshot lacks these only because it left them out, and a patch must not delete them. */
function droppedBy({ events }: Run, after: Snapshot): Set<string> {
  const snapshots = new Set(eventsOf(events, "fs.snapshot").flatMap(({ id, seq }) => (seq <= after.seq ? id : [])))
  const changes = eventsOf(events, "fs.change").filter((change) => snapshots.has(causeOf(change)))
  const latest = new Map(changes.map(({ data }) => [data.path, data]))
  return new Set(
    [...latest.values()].flatMap(({ path, status, leftOut }) => (leftOut && status === "deleted" ? path : [])),
  )
}

/** git reads the run's objects through a repository of our own, because a run's own config could make it run things. */
async function gitPatch(
  { dir }: Run,
  trees: readonly string[],
  without: ReadonlySet<string>,
  scratch: string,
): Promise<Buffer> {
  mkdirSync(join(scratch, "refs"))
  writeFileSync(join(scratch, "HEAD"), "ref: refs/heads/main\n")
  symlinkSync(join(runPaths(dir).fs, "objects"), join(scratch, "objects"), "junction")
  const flags = ["--patch", "--binary", "--no-ext-diff", "--no-textconv", "--no-renames"]
  const excluded = [...without].map((path) => `:(exclude,literal)${path}`)
  const patch = await gitBytes(scratch, ["--git-dir=.", "diff-tree", ...flags, ...trees, "--", ...excluded])
  if (patch) return patch
  const message = "git could not make the patch. Check that git is installed, and the run with `orca verify`."
  throw new OrcaError({ reason: "no-patch", message })
}

export const patch = Effect.fnUntraced(function* (project: Project, name: string | undefined, range: SeqRange) {
  const scratch = yield* privateFolder
  return yield* attempt(async (): Promise<PatchResult> => {
    const run = openRun(project, name)
    const [before, after] = snapshotsAround(run, range)
    const dropped = droppedBy(run, after)
    const files = pathsBetween(run, before, after).filter((path) => !dropped.has(path))
    const { text, base64 } = toStored(await gitPatch(run, [before.data.tree, after.data.tree], dropped, scratch))
    return { runId: run.manifest.id, from: before.seq, to: after.seq, files, patch: text, base64 }
  })
}, Effect.scoped)
