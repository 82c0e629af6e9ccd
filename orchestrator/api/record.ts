import { existsSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { messageOf, misuse } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import { combineArtifacts } from "../adapters/artifacts.ts"
import { attempt } from "../attempt.ts"
import { drivenPlan } from "../driving/driver.ts"
import { checkDriveOptions, type DriveOptions, drivenCommand } from "../driving/request.ts"
import { type AgentEvent, EventStream } from "../driving/stream.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { type RunSummary, summarise } from "../projections/summary.ts"
import type { SessionPlan } from "../session/plan.ts"
import { privateFolder } from "../session/private-folder.ts"
import { runSession } from "../session/session.ts"
import { readProjectConfig } from "../store/config.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { freshestRun, newRunId, openRun } from "../store/runs.ts"
import { isSigned } from "../store/trust.ts"
import { chooseTaps } from "../taps/choices.ts"
import { agentIo, layersTurnedOff, type SessionOptions } from "./options.ts"

export interface RecordOptions extends SessionOptions, DriveOptions {
  /** The agent's arguments; for an adapter with no agent of its own, the whole command. */
  readonly args?: readonly string[]
  /** Text to pipe to the agent, or `{ inherit: true }` for this process's own input. The default is none. Not with `prompt`. */
  readonly stdin?: string | { readonly inherit: true }
  /** Told what the agent does as it does it, in the same form for every agent. */
  readonly onEvent?: (event: AgentEvent) => void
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
  freshestRun(
    project,
    ({ dir, manifest }) =>
      manifest.mode === "record" &&
      manifest.place.root === project.root &&
      existsSync(join(runPaths(dir).fs, "start.json.gz")) &&
      isSigned(project, { dir, manifest }),
  )?.dir

/** As a shell says that it could not start a program. */
const NOT_STARTED = 126

/** A run whose store failed still has a result. */
function readBack(dir: string, manifest: Manifest): Run {
  try {
    return { ...readRun(dir), manifest }
  } catch (cause) {
    return { dir, events: [], manifest: { problem: messageOf(cause), ...manifest } }
  }
}

/** Ends the events of a session that has no result. */
const cutShort = (stream: EventStream | undefined, dir: string, exitCode?: number): Effect.Effect<void> =>
  Effect.ignore(attempt(async () => stream?.end(readRun(dir), exitCode)))

export const record = Effect.fnUntraced(function* (
  project: Project,
  agent: string | undefined,
  options: RecordOptions,
) {
  yield* attempt(() => checkDriveOptions(options))
  if (options.prompt !== undefined && options.stdin !== undefined)
    return yield* misuse("Choose one of prompt and stdin.")
  const resumed = yield* attempt(() => (options.resume ? openRun(project, options.resume) : undefined))
  const name = agent ?? resumed?.manifest.agent.adapter
  const choice = yield* attempt(() => pluginsOf(project).choose(name, options.args ?? []))
  const driven = yield* attempt(() => drivenCommand(choice, options, project.cwd, resumed))
  const artifacts = yield* attempt(() =>
    combineArtifacts(choice.adapter.artifacts, readProjectConfig(project.root).artifacts),
  )
  const { root, cwd, home, env } = project
  const taps = yield* attempt(() => chooseTaps(options, choice.adapter, project))
  const runId = newRunId()
  const dir = join(project.runs, runId)
  // A store that cannot be written ends the recording and not the agent. The writer says why.
  const keepStore = Effect.ignore(attempt(() => ensureStore(root)))
  yield* keepStore
  const { stdin, onEvent } = options
  const stream = onEvent && new EventStream(choice.adapter, onEvent)
  const plan: SessionPlan = {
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
    onReady: () => stream?.start(dir, { runId, resumes: resumed?.manifest.id ?? null }),
  }
  const { manifest, exit } = yield* runSession(driven ? drivenPlan(plan, driven) : plan).pipe(
    Effect.tapError(() => cutShort(stream, dir, NOT_STARTED)),
    Effect.onInterrupt(() => cutShort(stream, dir)),
  )
  yield* keepStore
  const run = readBack(dir, manifest)
  yield* attempt(async () => stream?.end(run, exit.exitCode))
  const result: RecordResult = {
    runId,
    dir,
    exitCode: exit.exitCode,
    durationMs: exit.durationMs,
    status: manifest.status,
    ...summarise(run),
  }
  return result
}, Effect.scoped)
