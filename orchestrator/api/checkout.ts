import { mkdirSync, readdirSync, statSync } from "node:fs"
import { isAbsolute, join, relative, resolve, sep } from "node:path"
import { isReachable, writeEntry } from "../../services/lib/snapshots/move.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { MODE } from "../../services/lib/snapshots/objects.ts"
import { restoreTree } from "../../services/lib/snapshots/restore.ts"
import { readStartState, type StatRow } from "../../services/lib/snapshots/start-state.ts"
import { entryAt, walkTree } from "../../services/lib/snapshots/trees.ts"
import { misuse, OrcaError } from "../../spec/errors.ts"
import { eventsOf, lastSeq } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Run } from "../../spec/reader.ts"
import { type FileState, fileStateAt } from "../projections/file-states.ts"
import type { Project } from "../store/project.ts"
import { openRun } from "../store/runs.ts"
import { isPresent } from "../workspace/restore/journal.ts"

export interface CheckoutOptions {
  /** The folder to write into. With `file`, the default is the project. */
  readonly dir?: string
  /** The seq of an event. The default is the end, or for `file` the last point at which it existed. */
  readonly at?: number
  /** One file or folder, and not the whole workspace. */
  readonly file?: string
  /** Replace files that exist. */
  readonly force?: boolean
}

export interface CheckoutResult {
  readonly runId: string
  /** Of the snapshot that was used. */
  readonly seq: number
  /** The folder, or with `file` the file. */
  readonly path: string
  readonly files: number
}

function stateAt(run: Run, at: number | undefined): FileState {
  const last = lastSeq(run.events)
  if (at !== undefined && !(Number.isInteger(at) && at >= 0 && at <= last))
    throw misuse(`--at takes the seq of an event, from 0 to ${last}. \`orca show\` lists them.`)
  const state = fileStateAt(run, at ?? last)
  if (state) return state
  throw new OrcaError({ reason: "no-snapshot", message: `${run.manifest.id} was recorded without files.` })
}

/** What a path may mean in the project: from the current folder, from the top, or as it was recorded. */
function readings(project: Project, { manifest }: Run, file: string): string[] {
  const paths = [
    relative(project.root, resolve(project.cwd, file)),
    relative(project.root, resolve(project.root, file)),
    relative(manifest.place.root, resolve(manifest.place.root, file)),
  ]
  const inProject = paths.filter((path) => path !== "" && !isAbsolute(path) && path.split(sep)[0] !== "..")
  if (inProject.length === 0) throw misuse(`--file takes a path inside the project, and ${file} is not one.`)
  return inProject.map((path) => path.replaceAll(sep, "/"))
}

function findFile(project: Project, run: Run, store: ObjectStore, file: string, at: number | undefined) {
  const snapshots = eventsOf(run.events, "fs.snapshot")
  const last = stateAt(run, at)
  const paths = readings(project, run, file)
  const candidates = at === undefined ? snapshots.map(({ seq, data }) => ({ seq, tree: data.tree })).reverse() : [last]
  for (const path of paths) {
    for (const { seq, tree } of candidates) {
      const entry = entryAt(store, tree, path)
      if (entry) return { path, entry, state: stateAt(run, seq) }
    }
  }
  const isLeftOut = readStartState(store.dir)?.leftOut.some((top) => `${paths[0]}/`.startsWith(`${top}/`))
  const why = isLeftOut
    ? "It was left out of the snapshots, as ignored, credential and very large files are."
    : at === undefined
      ? "`orca show` lists the files that changed."
      : "Leave out --at to get its last version."
  const where = at === undefined ? "in no snapshot of" : `not there at ${at} in`
  throw new OrcaError({ reason: "no-such-file", message: `${file} is ${where} ${run.manifest.id}. ${why}` })
}

function checkoutFile(project: Project, run: Run, store: ObjectStore, file: string, options: CheckoutOptions) {
  const { path, entry, state } = findFile(project, run, store, file, options.at)
  const top = resolve(project.cwd, options.dir ?? project.root)
  const entries = entry.mode === MODE.folder ? [...walkTree(store, entry.oid, path)] : [{ ...entry, path }]
  const files = entries.filter(({ mode }) => mode !== MODE.folder)
  for (const { path: name } of files) requireRoom(top, name, options.force)
  mkdirSync(top, { recursive: true })
  const stats = statsAt(store, state)
  for (const one of files) writeEntry(top, one.path, store, one, { permissions: stats.get(one.path)?.[0] })
  return { seq: state.seq, path: join(top, path), files: files.length }
}

/** Nothing but the file itself is ever replaced, and that only when asked. */
function requireRoom(top: string, path: string, force = false): void {
  const steps = path.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"))
  const blocker = steps.find(
    (step) => isReachable(top, step) && isPresent(join(top, step)) && (step === path || !isReachable(top, `${step}/-`)),
  )
  if (blocker === undefined) return
  const isFile = blocker === path && !isReachable(top, `${path}/-`)
  if (isFile && force) return
  const advice = isFile ? "Pass --force to replace it, or name a folder to write into." : "Name a folder to write into."
  throw new OrcaError({ reason: "exists", message: `${join(top, blocker)} exists. ${advice}` })
}

function statsAt(store: ObjectStore, { mtimes }: FileState): Map<string, StatRow> {
  const rows = readStartState(store.dir)?.entries ?? []
  return new Map(
    rows.map(([path, permissions, mtimeMs]) => [
      path,
      [permissions, Object.hasOwn(mtimes, path) ? Number(mtimes[path]) : mtimeMs],
    ]),
  )
}

function checkoutAll(project: Project, run: Run, store: ObjectStore, { dir, at, force }: CheckoutOptions) {
  if (!dir) throw misuse("Name a new folder to write the workspace into, or one file with --file.")
  if (force) throw misuse("--force applies to --file. A whole workspace goes only into a new or empty folder.")
  const state = stateAt(run, at)
  const path = resolve(project.cwd, dir)
  if (isPresent(path) && !(statSync(path).isDirectory() && readdirSync(path).length === 0))
    throw new OrcaError({ reason: "exists", message: `${path} exists and is not an empty folder. Name a new one.` })
  mkdirSync(path, { recursive: true })
  const files = restoreTree(store, state.tree, path, { stats: statsAt(store, state) })
  return { seq: state.seq, path, files }
}

export function checkout(project: Project, name: string | undefined, options: CheckoutOptions): CheckoutResult {
  const run = openRun(project, name)
  const store = new ObjectStore(runPaths(run.dir).fs)
  const written =
    options.file === undefined
      ? checkoutAll(project, run, store, options)
      : checkoutFile(project, run, store, options.file, options)
  return { runId: run.manifest.id, ...written }
}
