import { randomBytes } from "node:crypto"
import { existsSync, lstatSync, readdirSync } from "node:fs"
import { basename, dirname, join, resolve } from "node:path"
import { isRunLocked } from "../../services/lib/run-lock.ts"
import { messageOf, OrcaError } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import { type Manifest, RUN_ID } from "../../spec/manifest.ts"
import { type Run, readManifest, readRun } from "../../spec/reader.ts"
import type { Project } from "./project.ts"
import { finishSwaps } from "./swap.ts"

/** Tells an agent's own orca commands which run they are inside. */
export const RUN_VARIABLE = "ORCA_RUN_ID"

export interface StoredRun {
  readonly dir: string
  readonly manifest: Manifest
}

export interface UnreadableRun {
  readonly dir: string
  readonly problem: string
}

export type RunState = Manifest["status"] | "died"

export const newRunId = (): string => `run_${randomBytes(6).toString("hex")}`

export const stateOf = ({ dir, manifest }: StoredRun): RunState =>
  manifest.status === "recording" && !isRunLocked(dir) ? "died" : manifest.status

/** The `problem` of a run that died, which had no chance to say so in its manifest. */
export const DIED = "orca died while recording."

export const withCauseOfDeath = (run: Run): Run =>
  stateOf(run) === "died" ? { ...run, manifest: { problem: DIED, ...run.manifest } } : run

/** A link is no run: a cloned repository could point one anywhere. */
function runIds({ runs }: Project): string[] {
  if (!existsSync(runs)) return []
  const folders = (): string[] =>
    readdirSync(runs, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []))
  const names = folders()
  return (finishSwaps(runs, names) ? folders() : names).filter((name) => RUN_ID.test(name))
}

function storedRun(dir: string): StoredRun | UnreadableRun {
  try {
    return { dir, manifest: readManifest(dir) }
  } catch (cause) {
    return { dir, problem: messageOf(cause) }
  }
}

/** Newest first. */
export function scanRuns(project: Project): { runs: StoredRun[]; unreadable: UnreadableRun[] } {
  const runs: StoredRun[] = []
  const unreadable: UnreadableRun[] = []
  for (const run of runIds(project).map((id) => storedRun(join(project.runs, id)))) {
    if ("manifest" in run) runs.push(run)
    else unreadable.push(run)
  }
  return { runs: runs.sort((a, b) => (a.manifest.startedAt < b.manifest.startedAt ? 1 : -1)), unreadable }
}

const lastWritten = (dir: string): number => lstatSync(runPaths(dir).events, { throwIfNoEntry: false })?.mtimeMs ?? 0

/** Of the wanted runs, the one written last. Unlike `scanRuns`, it reads no more manifests than it must. */
export function freshestRun(project: Project, isWanted: (run: StoredRun) => boolean): StoredRun | undefined {
  const dirs = runIds(project).map((id) => join(project.runs, id))
  for (const { dir } of dirs.map((dir) => ({ dir, at: lastWritten(dir) })).sort((a, b) => b.at - a.at)) {
    const run = storedRun(dir)
    if ("manifest" in run && isWanted(run)) return run
  }
  return undefined
}

const notFound = (message: string): OrcaError => new OrcaError({ reason: "no-such-run", message })

function lastRecording(project: Project): string {
  const { runs, unreadable } = scanRuns(project)
  const last = runs.find(({ manifest }) => manifest.mode === "record" && manifest.id !== project.env[RUN_VARIABLE])
  const damaged = unreadable.filter(({ dir }) => existsSync(runPaths(dir).manifest))
  if (!last && damaged[0]) return damaged[0].dir
  for (const { dir, problem } of damaged) {
    if (last && lastWritten(dir) > lastWritten(last.dir)) project.onNotice?.(`Skipped a newer run. ${problem}`)
  }
  if (!last)
    throw notFound(
      `There is no recording in ${project.root}. Make one with \`orca record claude\`, or try \`orca quickstart\`.`,
    )
  return last.dir
}

/** A run is `last`, an id, a unique prefix of one, or a path. Returns its folder. */
export function findRun(project: Project, name = "last"): string {
  if (name === "last") return lastRecording(project)
  const prefix = `run_${name.toLowerCase().replace(/^run_/, "")}`
  const [id, ...others] = name === "" ? [] : runIds(project).filter((candidate) => candidate.startsWith(prefix))
  if (id && others.length === 0) return join(project.runs, id)
  const path = resolve(project.cwd, name)
  const dir = /^(manifest\.json|events\.jsonl)$/.test(basename(path)) ? dirname(path) : path
  if (existsSync(runPaths(dir).manifest)) return dir
  if (id)
    throw new OrcaError({
      reason: "ambiguous-run",
      message: `"${name}" could be ${[id, ...others].slice(0, 5).join(", ")}. Give more of the id.`,
    })
  throw notFound(`There is no run "${name}" in ${project.root}. \`orca list\` shows the runs.`)
}

export const openRun = (project: Project, name?: string): Run => readRun(findRun(project, name))
