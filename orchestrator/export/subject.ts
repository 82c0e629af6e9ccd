// What is being exported or shown: one run, several, or a comparison.

import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { unique } from "../../spec/collections.ts"
import { misuse } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import { RUN_ID } from "../../spec/manifest.ts"
import type { MatchRules } from "../../spec/plugin.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import type { Comparison } from "../compare/comparison.ts"
import { loadPrices, type Prices } from "../models/prices.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { openComparison } from "../store/comparisons.ts"
import type { Project } from "../store/project.ts"
import { findRun } from "../store/runs.ts"

export interface Subject {
  /** The first of `runs`. */
  readonly run: Run
  /** Those that were named, or a comparison's forks. */
  readonly runs: readonly Run[]
  /** The runs that these were replayed or forked from, where they are still there. */
  readonly parents: readonly Run[]
  readonly comparison?: Comparison
  readonly prices: Prices
  /** By the id of each run's adapter. */
  readonly rules: ReadonlyMap<string, MatchRules>
}

const isRunFolder = (dir: string): boolean => existsSync(runPaths(dir).manifest)

export const isComparisonName = (name: string | undefined): boolean => /^cmp_\w*$/i.test(name ?? "")

/** Every run that a page of this subject shows. */
export const runsWithParents = ({ runs, parents }: Subject): Run[] => [...runs, ...parents]

export const parentOf = (subject: Subject, { manifest }: Run): Run | undefined =>
  runsWithParents(subject).find((run) => run.manifest.id === manifest.parent?.runId)

/** A comparison's forks, or the runs that it began from when no fork is left. */
function foldersOf(project: Project, { results }: Comparison): string[] {
  const present = (ids: readonly (string | null)[]): string[] =>
    ids.flatMap((id) => (id && RUN_ID.test(id) ? join(project.runs, id) : [])).filter(isRunFolder)
  const forks = present(results.map(({ runId }) => runId))
  return forks.length > 0 ? forks : present(results.map(({ parentRunId }) => parentRunId))
}

export async function openSubject(project: Project, names: readonly string[]): Promise<Subject> {
  if (names.length > 1 && names.some(isComparisonName)) throw misuse("Name one comparison, or several runs, not both.")
  const comparison = isComparisonName(names[0]) ? openComparison(project, names[0]) : undefined
  const folders = comparison
    ? foldersOf(project, comparison)
    : (names.length > 0 ? names : ["last"]).map((name) => findRun(project, name))
  const runs = unique(folders).map((dir) => readRun(dir))
  const [run] = runs
  if (!run) throw misuse(`The runs of ${comparison?.id} are gone from ${project.root}.`)
  const parentFolders = runs.flatMap(({ dir, manifest: { parent } }) =>
    parent && !runs.some(({ manifest }) => manifest.id === parent.runId)
      ? ([join(dirname(dir), parent.runId), join(project.runs, parent.runId)].find(isRunFolder) ?? [])
      : [],
  )
  const adapters = unique(runs.map(({ manifest }) => manifest.agent.adapter))
  const rules = await Promise.all(adapters.map(async (id) => [id, await pluginsOf(project).rules(id)] as const))
  return {
    run,
    runs,
    parents: unique(parentFolders).map((dir) => readRun(dir)),
    comparison,
    rules: new Map(rules),
    prices: await loadPrices(project),
  }
}
