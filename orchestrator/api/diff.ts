import { someOf } from "../../spec/collections.ts"
import type { Usage } from "../../spec/conversation.ts"
import { eventsOf } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { loadPrices, type Prices } from "../models/prices.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { runCost } from "../projections/cost.ts"
import { FileCheck } from "../projections/file-check.ts"
import type { Difference } from "../projections/grade.ts"
import { lineUp, type StepPair } from "../projections/line-up.ts"
import { linksOf } from "../projections/links.ts"
import {
  callPairs,
  type FirstDifference,
  firstDifference,
  modelsOf,
  setupDifferences,
} from "../projections/run-diff.ts"
import { snapshotAt } from "../projections/snapshots.ts"
import { totalUsage } from "../projections/summary.ts"
import type { Project } from "../store/project.ts"
import { openRun } from "../store/runs.ts"

export interface RunTotals {
  readonly runId: string
  readonly models: readonly string[]
  readonly turns: number
  readonly toolCalls: number
  readonly tokens: Required<Usage>
  /** In US dollars. Null when a model has no known price. */
  readonly cost: number | null
  /** These two are null for a run that has not ended. */
  readonly durationMs: number | null
  readonly exitCode: number | null
}

export interface FileDiff {
  readonly path: string
  readonly status: "changed" | "only-a" | "only-b"
  /** Absent for a binary file, and after the first fifty. */
  readonly diff?: string
}

export interface DiffResult {
  readonly a: RunTotals
  readonly b: RunTotals
  /** What differed before either took a step. */
  readonly setup: readonly Difference[]
  /** Null when the two took the same steps. */
  readonly firstDifference: FirstDifference | null
  readonly toolCalls: readonly StepPair[]
  /** The final files that differ. Null when either run has no final snapshot. */
  readonly files: readonly FileDiff[] | null
}

const MOST_FILE_DIFFS = 50
const FILE_STATUS = { different: "changed", missing: "only-a", extra: "only-b" } as const

const totalsOf = (run: Run, prices: Prices): RunTotals => ({
  runId: run.manifest.id,
  models: modelsOf(run),
  turns: linksOf(run.events).turns.length,
  toolCalls: eventsOf(run.events, "tool.call").length,
  tokens: totalUsage(run.events),
  cost: runCost(run, prices),
  durationMs: eventsOf(run.events, "run.end")[0]?.data.durationMs ?? null,
  exitCode: run.manifest.exitCode ?? null,
})

export async function diff(project: Project, first: string, second: string): Promise<DiffResult> {
  const [a, b] = [openRun(project, first), openRun(project, second)]
  const rules = await pluginsOf(project).rules(a.manifest.agent.adapter)
  const [startFiles, endFiles] = (["start", "end"] as const).map((reason) => {
    const [left, right] = [snapshotAt(a.events, reason), snapshotAt(b.events, reason)]
    return left && right && new FileCheck(a, b).differences(left.data.tree, right.data.tree)
  })
  const startPaths = startFiles?.map(({ path }) => path) ?? []
  const pairs = lineUp(a, b, rules)
  const prices = await loadPrices(project)
  return {
    a: totalsOf(a, prices),
    b: totalsOf(b, prices),
    setup: [
      ...setupDifferences(a, b, rules),
      ...(startPaths.length > 0 ? [{ what: `the files at the start (${someOf(startPaths)})`, diff: "" }] : []),
    ],
    firstDifference: firstDifference(pairs),
    toolCalls: callPairs(pairs),
    files:
      endFiles?.map((file, index) => ({
        path: file.path,
        status: FILE_STATUS[file.status],
        diff: index < MOST_FILE_DIFFS ? file.diff() : undefined,
      })) ?? null,
  }
}
