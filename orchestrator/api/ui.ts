import { once } from "node:events"
import { rmSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import { misuse } from "../../spec/errors.ts"
import { isComparisonName, openSubject } from "../export/subject.ts"
import { writePieces } from "../export/write.ts"
import { loadPrices } from "../models/prices.ts"
import { followRun } from "../store/follow.ts"
import { pagePath } from "../store/pages.ts"
import type { Project } from "../store/project.ts"
import { findRun, scanRuns, stateOf } from "../store/runs.ts"
import { openInBrowser } from "../viewer/browser.ts"
import { startLiveServer } from "../viewer/live-server.ts"
import { pageOf } from "../viewer/page-model.ts"
import { runViewOf } from "../viewer/run-view.ts"

export interface UiOptions {
  /** Set to false to leave the browser alone. */
  readonly open?: boolean
}

export interface UiResult {
  readonly path: string
  /** False when there is no browser here. */
  readonly opened: boolean
}

export interface LiveUiOptions extends UiOptions {
  /** The page is served until this aborts. */
  readonly signal: AbortSignal
  readonly onListening: (page: { readonly url: string; readonly opened: boolean }) => void
}

const LOOK_AGAIN_MS = 200
/** Drawing a run takes longer as it grows, and must not take the processor from the agent. */
const REST_PER_WORK = 4

export async function ui(project: Project, names: readonly string[], { open = true }: UiOptions): Promise<UiResult> {
  const subject = await openSubject(project, names)
  const path = await pagePath(
    project,
    subject.comparison?.id ??
      subject.runs
        .map(({ manifest }) => manifest.id)
        .slice(0, 8)
        .join("-"),
  )
  writePieces(path, pageOf(subject))
  return { path, opened: open && (await openInBrowser(path, project.env)) }
}

/** The newest run that is being recorded, or else the next one to start. */
async function recordingIn(project: Project, since: string, signal: AbortSignal): Promise<string> {
  for (;;) {
    const found = scanRuns(project).runs.find((run) => run.manifest.startedAt >= since || stateOf(run) === "recording")
    if (found) return found.dir
    await sleep(LOOK_AGAIN_MS, undefined, { signal })
  }
}

export async function liveUi(
  project: Project,
  name: string | undefined,
  { open = true, signal, onListening }: LiveUiOptions,
): Promise<void> {
  if (isComparisonName(name)) throw misuse("--live follows one run, and not a comparison.")
  const since = new Date().toISOString()
  const named = name === undefined ? undefined : findRun(project, name)
  const prices = await loadPrices(project)
  // Other users can read a command line, so the browser is given a private file that leads to the secret URL.
  const door = await pagePath(project, `live-${process.pid}`)
  const server = await startLiveServer()
  try {
    if (open) writePieces(door, [`<!doctype html><meta http-equiv="refresh" content="0;url=${server.url}">`])
    onListening({ url: server.url, opened: open && (await openInBrowser(door, project.env)) })
    for await (const { run, state } of followRun(named ?? (await recordingIn(project, since, signal)), signal)) {
      const began = performance.now()
      server.publish(run, runViewOf(run, prices), state !== "recording")
      await sleep((performance.now() - began) * REST_PER_WORK, undefined, { signal })
    }
    if (!signal.aborted) await once(signal, "abort")
  } catch (cause) {
    if (!signal.aborted) throw cause
  } finally {
    server.close()
    rmSync(door, { force: true })
  }
}
