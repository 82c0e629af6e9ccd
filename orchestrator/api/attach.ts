// A session with no agent of its own: the proxy is held open for one that runs elsewhere.

import { once } from "node:events"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { misuse } from "../../spec/errors.ts"
import type { Adapter, Launch } from "../../spec/plugin.ts"
import { type Run, readRun } from "../../spec/reader.ts"
import type { ShellTape } from "../../spec/shell-tape.ts"
import type { Tape } from "../../spec/tape.ts"
import { attempt } from "../attempt.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { type ReplayReport, replayFailures, replayReport } from "../projections/replay-report.ts"
import { type RunSummary, summarise } from "../projections/summary.ts"
import { tapeOf } from "../projections/tape.ts"
import type { SessionPlan } from "../session/plan.ts"
import { privateFolder } from "../session/private-folder.ts"
import { runSession } from "../session/session.ts"
import { ensureStore, type Project } from "../store/project.ts"
import { newRunId } from "../store/runs.ts"
import { requireTrust, type TrustOptions, whenAttached } from "../store/trust.ts"
import { chooseTaps, type TapOptions } from "../taps/choices.ts"
import { chooseListening, type ListenOptions } from "../taps/listening.ts"
import { type Pointing, pasteLines, pointing } from "../taps/paste-lines.ts"
import { proxyVariables } from "../taps/tls.ts"
import type { SessionOptions } from "./options.ts"
import { openRecording } from "./repeat.ts"

export interface Attachment extends Pointing {
  readonly runId: string
  /** To paste into a POSIX shell where the agent runs. They hold this run's secret. */
  readonly lines: readonly string[]
  /** This run's CA, in PEM, when TLS is intercepted. */
  readonly certificate?: string
}

export interface AttachOptions
  extends ListenOptions,
    TrustOptions,
    Pick<TapOptions, "tlsIntercept" | "tlsHosts">,
    Pick<SessionOptions, "upstreams"> {
  /** The adapter of the agent that will call. The default is the recording's, or else `generic-openai`. */
  readonly agent?: string
  /** A run to answer from, in place of a model. */
  readonly replay?: string
  /** Aborting ends the session in good order. */
  readonly signal: AbortSignal
  /** The proxy is listening. */
  onReady(attachment: Attachment): void
}

export interface AttachResult extends RunSummary {
  readonly runId: string
  readonly dir: string
  /** With `replay`: how the agent's calls compared with that run. */
  readonly replay?: ReplayReport & {
    readonly runId: string
    readonly ok: boolean
    readonly failures: readonly string[]
  }
}

const NO_COMMANDS: ShellTape = { commands: [], answers: false, stores: { recorded: "", live: "" } }

/** The agent's commands are out of sight, so nothing may wait for them. */
function tapeForRemote(recorded: Run, { rules = {} }: Adapter): Tape {
  const tape = tapeOf(recorded, { rules, renames: [], onMiss: "refuse" })
  return { ...tape, milestones: tape.milestones.filter(({ kind }) => kind !== "exit") }
}

/** Asks the adapter how it would start its agent, which need not be installed here. */
function withoutAgent(adapter: Adapter, onLaunch: (launch: Launch) => void): Adapter {
  return {
    ...adapter,
    binary: undefined,
    async prepare(context) {
      const launch = await adapter.prepare({ ...context, args: adapter.binary ? [] : ["agent"] })
      onLaunch(launch)
      return { command: process.execPath, args: [], env: {}, facts: launch.facts }
    },
  }
}

function compared(recorded: Run, live: Run, { rules = {} }: Adapter): AttachResult["replay"] {
  const report = replayReport(recorded, live, rules)
  const failures = replayFailures(report, recorded, live, false)
  return { runId: recorded.manifest.id, ok: failures.length === 0, failures, ...report }
}

export const attach = Effect.fnUntraced(function* (project: Project, options: AttachOptions) {
  const { root, cwd, home, env } = project
  const { signal, upstreams = {} } = options
  if (options.replay !== undefined && Object.values(upstreams).some(Boolean))
    return yield* misuse("--replay calls no upstream, so it takes none.")
  const recorded = yield* attempt(() =>
    options.replay === undefined ? undefined : openRecording(project, options.replay),
  )
  if (recorded) yield* attempt(() => requireTrust(project, recorded, options, whenAttached))
  const adapter = yield* attempt(() =>
    pluginsOf(project).adapter(options.agent ?? recorded?.manifest.agent.adapter ?? "generic-openai"),
  )
  const taps = yield* attempt(() =>
    chooseTaps({ ...options, mcp: false, structure: false }, adapter, project, recorded),
  )
  const listening = yield* chooseListening(options)
  const runId = newRunId()
  const dir = join(project.runs, runId)
  yield* attempt(() => ensureStore(root))

  let redirected: Pointing = { env: {} }
  const onLaunch = (launch: Launch): void => {
    redirected = pointing(launch, listening.origin)
    if (Object.keys(redirected.env).length === 0 && !redirected.command && !taps.tlsHosts)
      throw misuse(`No variable or argument can point ${adapter.id} at orca from afar. Add --tls-intercept.`)
  }
  const plan: SessionPlan = {
    mode: recorded ? "replay" : "record",
    runId,
    runDir: dir,
    launchDir: yield* privateFolder,
    place: { root, cwd, home, platform: process.platform },
    adapter: withoutAgent(adapter, onLaunch),
    args: [],
    env,
    io: { stdin: "none", output: "none", signals: false },
    upstreams,
    without: ["shim", "fswatch"],
    taps,
    playing: recorded && {
      tape: yield* attempt(() => tapeForRemote(recorded, adapter)),
      shell: NO_COMMANDS,
      recorded: recorded.manifest,
    },
    remote: {
      ...listening,
      async serve(routes, tls) {
        const own = { NO_PROXY: new URL(listening.origin).hostname }
        const proxied = tls && { ...proxyVariables(tls, routes, own), NODE_USE_ENV_PROXY: "1" }
        const pointed = { ...redirected, env: { ...redirected.env, ...proxied } }
        const certificate = tls?.authority.certificate
        options.onReady({ runId, ...pointed, certificate, lines: pasteLines(pointed, certificate) })
        if (!signal.aborted) await once(signal, "abort")
      },
    },
  }
  const { manifest } = yield* runSession(plan)
  return yield* attempt((): AttachResult => {
    const live = { ...readRun(dir), manifest }
    return { runId, dir, ...summarise(live), replay: recorded && compared(recorded, live, adapter) }
  })
}, Effect.scoped)
