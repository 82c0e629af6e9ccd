import { join } from "node:path"
import * as Effect from "effect/Effect"
import { misuse } from "../../spec/errors.ts"
import { eventsOf } from "../../spec/events.ts"
import { pathRenames, Renames } from "../../spec/matching/renames.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import { fromStored } from "../../spec/wire/encoding.ts"
import { requireAdapter } from "../adapters/registry.ts"
import { attempt } from "../attempt.ts"
import { type ReplayDetail, type ReplayReport, replayFailures, replayReport } from "../projections/replay-report.ts"
import { tapeOf } from "../projections/tape.ts"
import { withRecordedEnv } from "../session/environment.ts"
import { LAYERS } from "../session/layers.ts"
import { privateFolder } from "../session/private-folder.ts"
import { runSession } from "../session/session.ts"
import type { StdinSource } from "../session/stdin.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { newRunId, openRun } from "../store/runs.ts"
import { requireTrust, type TrustOptions } from "../store/trust.ts"
import { type Isolation, prepareWorkspace } from "../workspace/workspace.ts"
import { agentIo, layersTurnedOff, type SessionOptions } from "./options.ts"

export interface ReplayOptions extends SessionOptions, TrustOptions {
  /** The default is a scratch copy. */
  readonly isolation?: Isolation
  /** Send requests that the recording cannot answer to the live model. */
  readonly loose?: boolean
  /** Fail on a divergence too. */
  readonly strict?: boolean
  /** Set to false to keep no run of the replay itself. */
  readonly trace?: boolean
}

export interface ReplayResult extends ReplayReport {
  /** The recording. */
  readonly runId: string
  /** The replay's own run. */
  readonly traceRunId: string | null
  readonly mode: "exact" | "loose"
  readonly isolation: Isolation
  readonly egress: "blocked" | "live-on-unmatched"
  /** The agent's. */
  readonly exitCode: number
  readonly ok: boolean
  /** Why it is not ok. */
  readonly failures: readonly string[]
}

/** A replay's own run holds no responses, so naming one means its recording. */
function openRecording(project: Project, name: string | undefined): Run {
  const run = openRun(project, name)
  return run.manifest.mode === "replay" && run.manifest.parent ? openRun(project, run.manifest.parent.runId) : run
}

function recordedStdin({ events, manifest }: Run, renames: Renames): StdinSource {
  if (manifest.agent.stdin !== "piped") return "none"
  const inputs = eventsOf(events, "run.input").map(({ data }) =>
    fromStored(data.base64 ? data.text : renames.toLive(data.text), data.base64),
  )
  return Buffer.concat(inputs)
}

export const replay = Effect.fnUntraced(function* (project: Project, name: string | undefined, options: ReplayOptions) {
  if (!options.loose && Object.values(options.upstreams ?? {}).some(Boolean)) {
    return yield* misuse("A replay calls no upstream, so naming one needs --loose.")
  }
  const recorded = yield* attempt(() => openRecording(project, name))
  yield* attempt(() => requireTrust(project, recorded, options))
  const { agent, place, layers, id } = recorded.manifest
  const adapter = yield* attempt(() => requireAdapter(agent.adapter))
  const rules = adapter.rules ?? {}
  const launchDir = yield* privateFolder
  options.onProgress?.({ message: "Preparing the workspace" })
  const workspace = yield* attempt(() => prepareWorkspace(options.isolation ?? "copy", project, recorded, launchDir))
  options.onProgress?.({ message: "" })
  const renames = pathRenames(place, workspace.place)
  // Not HOME: the programs that a command line names there have not moved.
  const projectRenames = new Renames([[place.root, workspace.place.root]])
  const tape = yield* attempt(() => tapeOf(recorded, { rules, renames, onMiss: options.loose ? "live" : "refuse" }))

  const runId = newRunId()
  const isKept = options.trace !== false
  const runDir = join(isKept ? project.runs : launchDir, runId)
  if (isKept) yield* attempt(() => ensureStore(project.root))
  const { exit, manifest } = yield* runSession({
    mode: "replay",
    runId,
    runDir,
    launchDir,
    place: workspace.place,
    adapter,
    args: agent.args.map((arg) => projectRenames.toLive(arg)),
    env: withRecordedEnv(project.env, agent.env, adapter),
    io: agentIo(options, recordedStdin(recorded, projectRenames)),
    upstreams: options.upstreams ?? {},
    without: [
      ...layersTurnedOff(options),
      ...LAYERS.map((layer) => layer.name).filter((layer) => !layers.includes(layer)),
    ],
    earlierRun: recorded.dir,
    playing: { tape, recorded: recorded.manifest },
  })

  return yield* attempt((): ReplayResult => {
    const live = { ...readRun(runDir), manifest }
    const report = replayReport(recorded, live, rules)
    const failures = replayFailures(report, recorded, live, options.strict ?? false)
    return {
      runId: id,
      traceRunId: isKept ? runId : null,
      mode: options.loose ? "loose" : "exact",
      isolation: workspace.isolation,
      egress: options.loose ? "live-on-unmatched" : "blocked",
      ok: failures.length === 0,
      failures,
      exitCode: exit.exitCode,
      ...report,
      details: [...workspace.notes.map((message): ReplayDetail => ({ kind: "note", message })), ...report.details],
    }
  })
}, Effect.scoped)
