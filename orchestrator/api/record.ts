import { existsSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { runPaths } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { readRun } from "../../spec/reader.ts"
import { combineArtifacts } from "../adapters/artifacts.ts"
import { chooseAdapter } from "../adapters/choose.ts"
import { attempt } from "../attempt.ts"
import { type RunSummary, summarise } from "../projections/summary.ts"
import { privateFolder } from "../session/private-folder.ts"
import { runSession } from "../session/session.ts"
import { readProjectConfig } from "../store/config.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { newRunId, scanRuns } from "../store/runs.ts"
import { isSigned } from "../store/trust.ts"
import { chooseTaps } from "../taps/choices.ts"
import { agentIo, layersTurnedOff, type SessionOptions } from "./options.ts"

export interface RecordOptions extends SessionOptions {
  /** The agent's arguments; for an adapter with no agent of its own, the whole command. */
  readonly args?: readonly string[]
  /** Text to pipe to the agent, or `{ inherit: true }` for this process's own input. The default is none. */
  readonly stdin?: string | { readonly inherit: true }
}

export interface RecordResult extends RunSummary {
  readonly runId: string
  readonly dir: string
  /** The agent's. */
  readonly exitCode: number
  readonly durationMs: number
  readonly status: Manifest["status"]
}

/** The user's newest recording of this very folder that has snapshots to share. */
const earlierRecording = (project: Project): string | undefined =>
  scanRuns(project).runs.find(
    ({ dir, manifest }) =>
      manifest.mode === "record" &&
      manifest.place.root === project.root &&
      existsSync(join(runPaths(dir).fs, "start.json.gz")) &&
      isSigned(project, { dir, manifest }),
  )?.dir

export const record = Effect.fnUntraced(function* (
  project: Project,
  agent: string | undefined,
  options: RecordOptions,
) {
  const choice = yield* attempt(() => chooseAdapter(agent, options.args ?? [], project))
  const artifacts = yield* attempt(() =>
    combineArtifacts(choice.adapter.artifacts, readProjectConfig(project.root).artifacts),
  )
  const { root, cwd, home, env } = project
  const taps = yield* attempt(() => chooseTaps(options, choice.adapter, cwd))
  const runId = newRunId()
  const dir = join(project.runs, runId)
  // A store that cannot be written ends the recording and not the agent. The writer says why.
  const keepStore = Effect.ignore(attempt(() => ensureStore(root)))
  yield* keepStore
  const { stdin } = options
  const { manifest, exit } = yield* runSession({
    mode: "record",
    runId,
    runDir: dir,
    launchDir: yield* privateFolder,
    place: { root, cwd, home, platform: process.platform },
    ...choice,
    artifacts,
    env,
    io: agentIo(options, typeof stdin === "string" ? Buffer.from(stdin) : stdin ? "inherit" : "none"),
    upstreams: options.upstreams ?? {},
    without: layersTurnedOff(options),
    taps,
    earlierRun: yield* attempt(() => earlierRecording(project)).pipe(Effect.orElseSucceed(() => undefined)),
  })
  yield* keepStore
  const summary = yield* attempt(() => summarise({ ...readRun(dir), manifest })).pipe(
    Effect.catch(({ message }) =>
      Effect.succeed(summarise({ dir, events: [], manifest: { problem: message, ...manifest } })),
    ),
  )
  const result: RecordResult = {
    runId,
    dir,
    exitCode: exit.exitCode,
    durationMs: exit.durationMs,
    status: manifest.status,
    ...summary,
  }
  return result
}, Effect.scoped)
