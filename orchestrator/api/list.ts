import { basename } from "node:path"
import { messageOf } from "../../spec/errors.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { streamEvents } from "../../spec/reader.ts"
import { type Tally, tally } from "../../spec/tally.ts"
import type { Project } from "../store/project.ts"
import { type RunState, type StoredRun, scanRuns, stateOf } from "../store/runs.ts"
import { filesIn } from "../store/sizes.ts"

export interface RunListing {
  readonly runId: string
  readonly status: RunState | "unreadable"
  readonly mode?: Manifest["mode"]
  readonly startedAt?: string
  readonly agent?: string
  readonly firstPrompt?: string
  readonly turns?: number
  readonly exitCode?: number
  readonly bytes: number
  readonly parent?: Manifest["parent"]
  readonly problem?: string
}

/** A manifest has its totals only once the run is sealed. */
const totalsOf = ({ dir, manifest }: StoredRun): Tally =>
  manifest.counts ? manifest : [...streamEvents(dir)].reduce(tally, {})

const unreadable = (dir: string, problem: string): RunListing => ({
  runId: basename(dir),
  status: "unreadable",
  bytes: 0,
  problem,
})

function listing(run: StoredRun): RunListing {
  try {
    const { mode, startedAt, agent, parent } = run.manifest
    const { counts, firstPrompt, exitCode, problem } = totalsOf(run)
    const turns = counts?.["model.request"] ?? 0
    const bytes = filesIn(run.dir).reduce((sum, [, size]) => sum + size, 0)
    return {
      runId: basename(run.dir),
      status: stateOf(run),
      mode,
      startedAt,
      agent: agent.adapter,
      firstPrompt,
      turns,
      exitCode,
      bytes,
      parent,
      problem,
    }
  } catch (cause) {
    return unreadable(run.dir, messageOf(cause))
  }
}

export function list(project: Project): RunListing[] {
  const found = scanRuns(project)
  return [...found.runs.map(listing), ...found.unreadable.map(({ dir, problem }) => unreadable(dir, problem))]
}
