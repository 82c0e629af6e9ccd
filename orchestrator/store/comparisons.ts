// Each comparison is one file, `.orca/comparisons/<id>.json`, rewritten as each of its forks ends.
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import lockfile from "proper-lockfile"
import { makePrivateFolder, writeAtomically } from "../../services/lib/files.ts"
import { OrcaError } from "../../spec/errors.ts"
import { asObject, parseJson } from "../../spec/json.ts"
import type { Comparison } from "../compare/comparison.ts"
import type { Project } from "./project.ts"

export interface StoredComparison extends Comparison {
  /** A digest of all that was asked for, by which the same command finds it again. */
  readonly plan: string
}

const FILE_NAME = /^cmp_[0-9a-f]{12}\.json$/

const folderOf = ({ runs }: Project): string => join(dirname(runs), "comparisons")

function isComparison(value: unknown): value is StoredComparison {
  const { id, results, scores, differences } = asObject(value)
  return FILE_NAME.test(`${id}.json`) && [results, scores, differences].every(Array.isArray)
}

/** Newest first. */
export function listComparisons(project: Project): StoredComparison[] {
  const folder = folderOf(project)
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => FILE_NAME.test(name))
    .map((name) => parseJson(readFileSync(join(folder, name), "utf8")))
    .filter(isComparison)
    .sort((a, b) => (a.startedAt < b.startedAt ? 1 : -1))
}

/** `name` is `last`, an id, or a prefix of one. */
export function openComparison(project: Project, name = "last"): StoredComparison {
  const prefix = name === "last" ? "" : `cmp_${name.toLowerCase().replace(/^cmp_/, "")}`
  const found = listComparisons(project).find(({ id }) => id.startsWith(prefix))
  if (found) return found
  const message = `There is no comparison "${name}" in ${project.root}. Make one with \`orca compare\`.`
  throw new OrcaError({ reason: "no-such-comparison", message })
}

export function saveComparison(project: Project, comparison: StoredComparison): void {
  makePrivateFolder(folderOf(project))
  writeAtomically(join(folderOf(project), `${comparison.id}.json`), `${JSON.stringify(comparison, null, 2)}\n`)
}

export const removeComparison = (project: Project, id: string): void =>
  rmSync(join(folderOf(project), `${id}.json`), { force: true })

export const involves = ({ results }: Comparison, runId: string): boolean =>
  results.some((trial) => trial.runId === runId || trial.parentRunId === runId)

const STALE_LOCK_MS = 5000

/** Waits out the lock of a process that was killed. Returns the release. */
export async function lockComparison(project: Project, id: string): Promise<() => Promise<void>> {
  makePrivateFolder(folderOf(project))
  const retries = { retries: 14, factor: 1, minTimeout: STALE_LOCK_MS / 10 }
  const options = { realpath: false, stale: STALE_LOCK_MS, retries, onCompromised: () => {} }
  return lockfile.lock(join(folderOf(project), id), options).catch((cause: NodeJS.ErrnoException) => {
    const message = `The same comparison, ${id}, is running in another process.`
    throw cause.code === "ELOCKED" ? new OrcaError({ reason: "locked", message }) : cause
  })
}
