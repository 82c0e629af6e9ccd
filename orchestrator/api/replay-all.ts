// Several replays in a row, as a test suite.
import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, resolve } from "node:path"
import * as Effect from "effect/Effect"
import { attempt } from "../attempt.ts"
import { junitReport } from "../export/junit.ts"
import type { Project } from "../store/project.ts"
import { type ReplayOptions, type ReplayResult, replay } from "./replay.ts"

export interface ReplayAllOptions extends ReplayOptions {
  /** A file to write the results to, as JUnit XML. */
  readonly junit?: string
}

/** It has either a result, or the error that kept the run from being replayed. */
export interface ReplayCase {
  /** As it was named. */
  readonly run: string
  readonly ok: boolean
  readonly durationMs: number
  readonly result?: ReplayResult
  readonly error?: { readonly reason: string; readonly message: string }
}

export interface ReplayAllResult {
  readonly ok: boolean
  readonly replays: readonly ReplayCase[]
}

const replayCase = Effect.fnUntraced(function* (project: Project, run: string, options: ReplayOptions) {
  const startedAt = performance.now()
  const outcome = yield* replay(project, run, options).pipe(
    Effect.map((result) => ({ ok: result.ok, result })),
    Effect.catch(({ reason, message }) => Effect.succeed({ ok: false, error: { reason, message } })),
  )
  const done: ReplayCase = { run, durationMs: Math.round(performance.now() - startedAt), ...outcome }
  return done
})

export const replayAll = Effect.fnUntraced(function* (
  project: Project,
  runs: readonly string[],
  { junit, ...options }: ReplayAllOptions,
) {
  const file = junit === undefined ? undefined : resolve(project.cwd, junit)
  const report = (replays: readonly ReplayCase[]): void => {
    if (!file) return
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, junitReport(replays))
  }
  // A bad path is told before the work, and no earlier report is left to pass for this one.
  yield* attempt(() => report([]))
  const replays = yield* Effect.forEach(runs.length > 0 ? runs : ["last"], (run) => replayCase(project, run, options))
  yield* attempt(() => report(replays))
  const result: ReplayAllResult = { ok: replays.every(({ ok }) => ok), replays }
  return result
})
