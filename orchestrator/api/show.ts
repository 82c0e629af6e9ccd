import { misuse } from "../../spec/errors.ts"
import type { TraceEvent } from "../../spec/events.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import { loadPrices } from "../models/prices.ts"
import { runCost } from "../projections/cost.ts"
import { type Filters, filterOf, isFiltering } from "../projections/filters.ts"
import { type Finding, findingsOf } from "../projections/findings.ts"
import { overviewerOf, overviewOf } from "../projections/overview.ts"
import { type RunSummary, summarise } from "../projections/summary.ts"
import { describerOf, KINDS, type TimelineRow } from "../projections/timeline.ts"
import { followRun } from "../store/follow.ts"
import { projectPath } from "../store/paths.ts"
import type { Project } from "../store/project.ts"
import { findRun, type RunState, stateOf, withCauseOfDeath } from "../store/runs.ts"
import { BUILT_IN_LAYERS } from "../taps/hosted.ts"

export interface ShowOptions extends Filters {
  /** A row for each thing said or done, with routine calls folded. A filter looks at every event all the same. */
  readonly brief?: boolean
  /** Is given each row as it is recorded. The result then comes when the run has ended. */
  readonly follow?: (row: TimelineRow) => void
  readonly signal?: AbortSignal
}

export interface ShowResult extends RunSummary {
  readonly runId: string
  readonly status: RunState
  readonly manifest: Manifest
  readonly findings: readonly Finding[]
  /** In US dollars. Null when a model has no known price. */
  readonly cost: number | null
  readonly events: readonly TimelineRow[]
}

function rowsOf(run: Run, events: readonly TraceEvent[], options: ShowOptions): TimelineRow[] {
  const overviewer = options.brief && !isFiltering(options) ? overviewerOf(run) : undefined
  const rowOf = isFiltering(options) ? filterOf(run, options) : describerOf(run)
  return events.flatMap((event) => (overviewer ? overviewer(event)?.row : rowOf(event)) ?? [])
}

/** A layer of the user's own brings kinds of its own, so those of the run count too. */
function checkKinds({ events }: Run, kinds: readonly string[] = []): void {
  const families = new Set(events.map(({ type }) => type.split(".")[0]?.toUpperCase()))
  const unknown = kinds.find((kind) => !KINDS.includes(kind.toUpperCase()) && !families.has(kind.toUpperCase()))
  if (unknown !== undefined)
    throw misuse(`There is no kind "${unknown}". Choose from ${KINDS.join(", ").toLowerCase()}.`)
}

const mayGainKinds = ({ manifest }: Run): boolean => manifest.layers.some((name) => !BUILT_IN_LAYERS.includes(name))

export async function show(project: Project, name: string | undefined, given: ShowOptions = {}): Promise<ShowResult> {
  const options = { ...given, path: given.path === undefined ? undefined : projectPath(project, given.path) }
  const dir = findRun(project, name)
  for await (const { run, fresh } of options.follow ? followRun(dir, options.signal) : []) {
    if (!mayGainKinds(run)) checkKinds(run, options.kinds)
    for (const row of rowsOf(run, fresh, options)) options.follow?.(row)
  }
  const run = readRun(dir)
  checkKinds(run, options.kinds)
  return {
    runId: run.manifest.id,
    status: stateOf(run),
    manifest: run.manifest,
    findings: findingsOf(run),
    ...summarise(withCauseOfDeath(run)),
    cost: runCost(run, await loadPrices(project)),
    events: options.brief && !isFiltering(options) ? overviewOf(run) : rowsOf(run, run.events, options),
  }
}
