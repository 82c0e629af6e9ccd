// What a replay and a fork share: from a recording to a workspace, and the plan of a session in it.

import { join } from "node:path"
import * as Effect from "effect/Effect"
import { misuse } from "../../spec/errors.ts"
import { eventsOf } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import { pathRenames, Renames } from "../../spec/matching/renames.ts"
import type { Run } from "../../spec/reader.ts"
import type { ShellTape } from "../../spec/shell-tape.ts"
import type { Tape } from "../../spec/tape.ts"
import { fromStored } from "../../spec/wire/encoding.ts"
import { combineArtifacts, resetArtifacts, serialised } from "../adapters/artifacts.ts"
import { locateCommand } from "../adapters/locate.ts"
import { attempt } from "../attempt.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { placeholdersAtLarge } from "../projections/hazards.ts"
import { OUTPUT_ONLY } from "../projections/output.ts"
import { tapeCommands } from "../projections/shell-tape.ts"
import { tapeOf } from "../projections/tape.ts"
import { withRecordedEnv } from "../session/environment.ts"
import { LAYERS } from "../session/layers.ts"
import type { SessionPlan } from "../session/plan.ts"
import { privateFolder } from "../session/private-folder.ts"
import type { StdinSource } from "../session/stdin.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { newRunId, openRun } from "../store/runs.ts"
import { requireTrust, type TrustOptions } from "../store/trust.ts"
import { chooseTaps } from "../taps/choices.ts"
import { promptingOf } from "../typing/session-kind.ts"
import { requireConsent, requireWholeInput } from "../workspace/consent.ts"
import { openWorkspace } from "../workspace/open.ts"
import type { IsolationOptions } from "../workspace/options.ts"
import { agentIo, layersTurnedOff, type SessionOptions } from "./options.ts"

export interface RepeatOptions extends SessionOptions, TrustOptions, IsolationOptions {
  /** Set to false to keep no run of the repeat itself. */
  readonly trace?: boolean
  /** A multiple of the recorded pace: 1 keeps it. The default is no waiting. */
  readonly speed?: number
  /** Run a pipeline with one worker, and answer its calls in whatever order they come. */
  readonly serialize?: boolean
  /** The seq of the last event to repeat. */
  readonly to?: number
}

/** A replay's own run holds no responses, so naming one means its recording. */
export function openRecording(project: Project, name: string | undefined): Run {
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

/** A resumed agent goes back to the folder that its transcript names, which must not be the user's. */
function recordedState({ events }: Run, renames: Renames): SessionPlan["state"] {
  const [event] = eventsOf(events, "run.state")
  return event && JSON.parse(renames.toLive(JSON.stringify(event.data.state)))
}

/** The workspace lasts as long as the scope. The plan is a replay's, for the caller to amend and run. */
export const prepareRepeat = Effect.fnUntraced(function* (
  project: Project,
  recorded: Run,
  options: RepeatOptions,
  onMiss: Tape["onMiss"],
) {
  if (recorded.manifest.attached)
    return yield* misuse(
      `That agent ran elsewhere, so orca cannot start it. Use: orca attach --replay ${recorded.manifest.id}`,
    )
  if (recorded.manifest.outputOnly) return yield* misuse(`${OUTPUT_ONLY} Use: orca show ${recorded.manifest.id}`)
  yield* attempt(() => requireTrust(project, recorded, options))
  const { agent, place, layers } = recorded.manifest
  const adapter = yield* attempt(() => pluginsOf(project).adapter(agent.adapter))
  const artifacts = yield* attempt(() => combineArtifacts(agent.artifacts))
  const args = yield* attempt(() => {
    const adjusted = adapter.replayArgs?.(agent.args) ?? agent.args
    return options.serialize ? serialised(adjusted, artifacts) : adjusted
  })
  const taps = yield* attempt(() => chooseTaps(options, adapter, project, recorded))
  const { script, lines, ...prompting } = yield* attempt(() => promptingOf(recorded, adapter, args))
  if (options.isolation === "in-place") yield* attempt(() => requireWholeInput(recorded))
  const launchDir = yield* privateFolder
  const workspace = yield* openWorkspace(project, recorded, launchDir, options)
  const { site, shellMode } = workspace
  const env = withRecordedEnv(project.env, agent.env, adapter)
  const isSandboxed = site.isolation === "sandbox"
  if (shellMode === "recorded" && !isSandboxed) {
    const unheld = () => adapter.unheld?.({ ...site.place, env, args })
    yield* attempt(() => requireConsent(recorded, options, unheld, options.to))
  }
  const real = { commands: shellMode === "live", project: site.isolation === "in-place" }
  const unreset = yield* attempt(() => resetArtifacts(artifacts, workspace, recorded))
  const renames = pathRenames(place, site.place)
  // Not HOME: the programs that a command line names there have not moved.
  const projectRenames = new Renames([[place.root, site.place.root]])
  const tape = yield* attempt(() => tapeOf(recorded, { rules: adapter.rules ?? {}, renames, onMiss }))

  const runId = newRunId()
  if (options.trace !== false) yield* attempt(() => ensureStore(project.root))
  const runDir = join(options.trace === false ? launchDir : project.runs, runId)
  const shell: ShellTape = {
    commands: tapeCommands(recorded.events, shellMode === "recorded", options.to, script?.askings),
    answers: shellMode === "recorded",
    stores: { recorded: runPaths(recorded.dir).fs, live: runPaths(runDir).fs },
    speed: options.speed,
    networkCounters: site.enclosure.networkCounters,
  }
  const notes = [...site.notes, ...unreset, ...prompting.notes]
  const plan = {
    mode: "replay",
    runId,
    runDir,
    launchDir,
    place: site.place,
    workspace,
    adapter,
    program: agent.program && locateCommand(agent.program, project, project.env),
    artifacts,
    state: recordedState(recorded, projectRenames),
    args: prompting.args.map((arg) => projectRenames.toLive(arg)),
    env,
    io: agentIo(options, lines ? Buffer.from(projectRenames.toLive(lines)) : recordedStdin(recorded, projectRenames)),
    typed: script && { script, notes, allowsAll: options.yes === true, onProgress: options.onProgress },
    upstreams: options.upstreams ?? {},
    without: [
      ...layersTurnedOff(options),
      ...LAYERS.map((layer) => layer.name).filter((layer) => !layers.includes(layer)),
      // Even with nothing to answer from, it keeps commands from running.
    ].filter((layer) => !(layer === "shim" && shell.answers)),
    taps,
    earlierRun: recorded.dir,
    playing: {
      tape: {
        ...tape,
        speed: options.speed,
        mustBind: isSandboxed ? undefined : placeholdersAtLarge(recorded, real),
        typed: script && { held: script.held },
        ...(options.serialize && { milestones: [], isUnordered: true }),
      },
      shell,
      recorded: recorded.manifest,
    },
  } satisfies SessionPlan
  return { ...plan, notes }
})
