// The one path through which every run goes: start the workers, run the agent, stop the workers, seal the trace.
import * as Effect from "effect/Effect"
import type { BusClient } from "../../services/lib/bus/client.ts"
import { Clock, monotonicMicros } from "../../services/lib/bus/clock.ts"
import { Reporter } from "../../services/lib/bus/reporter.ts"
import type { WriterCalls } from "../../spec/bus.ts"
import type { Manifest } from "../../spec/manifest.ts"
import { agentVersion } from "../adapters/locate.ts"
import { attempt } from "../attempt.ts"
import { runToItsEnd } from "../taps/ending.ts"
import { openTaps } from "../taps/taps.ts"
import type { AgentExit } from "./agent.ts"
import { holdPort } from "./held-port.ts"
import { inputReporter } from "./input.ts"
import { isLive, prepareLaunch } from "./launch.ts"
import { LAYERS } from "./layers.ts"
import { gitState, openingManifest } from "./manifest.ts"
import type { SessionPlan } from "./plan.ts"
import { runPlannedAgent } from "./planned-agent.ts"
import { removeFolder } from "./private-folder.ts"
import { Routes } from "./routes.ts"
import { type Crew, superviseWorker } from "./supervisor.ts"
import { prepareWriterConfig } from "./writer-config.ts"

export interface SessionResult {
  readonly manifest: Manifest
  readonly exit: AgentExit
}

export const runSession = Effect.fnUntraced(function* (plan: SessionPlan) {
  const startedAt = new Date().toISOString()
  // A run that ends before its agent is started holds nothing. This comes after the workers have been ended.
  let isReady = false
  yield* Effect.addFinalizer(() => Effect.ignore(attempt(() => isReady || removeFolder(plan.runDir))))
  const clock = new Clock(monotonicMicros())
  const wanted = LAYERS.filter((layer) => !plan.without.includes(layer.name))
  const layers = wanted.filter((layer) => !layer.problem?.())
  const names = layers.map((layer) => layer.name)
  const held = plan.remote ?? (yield* holdPort({ enclosure: plan.workspace?.site.enclosure }))
  const crew: Crew = {
    sockets: { proxy: held.sockets },
    launchDir: plan.launchDir,
    clock,
    env: plan.env,
    names: ["writer", ...names],
    onDeath(name, how, isRestarted) {
      const message = `The ${name} process died (${how}) and ${isRestarted ? "was restarted" : "stayed down"}.`
      // The other workers keep their events until a writer has stored them.
      reporter.report("gap", { reason: "worker-died", message, lost: name !== "writer" })
    },
  }
  const writer = yield* superviseWorker<WriterCalls>("writer", crew)
  const reporter = new Reporter("orca", 0, clock, writer.bus as BusClient<WriterCalls>)
  const workers = yield* Effect.forEach(layers, (layer) =>
    Effect.map(superviseWorker(layer.name, crew), (worker) => ({ layer, worker })),
  )
  // The scope alone would wait for each to exit before it ended the next.
  const everyWorker = [writer, ...workers.map(({ worker }) => worker)]
  yield* Effect.addFinalizer(() => Effect.promise(() => Promise.all(everyWorker.map((worker) => worker.kill()))))

  const routes = new Routes(
    held.port,
    plan.upstreams,
    isLive(plan) ? {} : plan.playing?.recorded.routes,
    plan.remote?.origin,
  )
  const taps = yield* openTaps(plan, routes, crew, reporter)
  const [prepared, git] = yield* attempt(() =>
    Promise.all([
      prepareLaunch(plan, routes, names.includes("shim"), taps.mcp),
      gitState(plan.workspace?.site.repository ?? plan.place.root),
    ]),
  )
  reporter.report("run.start", { command: [plan.adapter.binary ?? [], plan.args].flat(), cwd: plan.place.cwd })
  const writerConfigFor = yield* attempt(() => prepareWriterConfig(plan))
  const tapped = yield* taps.start(prepared)
  const steering = plan.fork && (yield* plan.fork.steer({ routes, clock, reporter }))
  const manifest = openingManifest(plan, tapped, routes, {
    startedAt,
    layers: crew.names.slice(1),
    git,
    ...taps.manifest(),
    ...steering?.manifest,
  })
  const secrets = [routes.secret, ...taps.secrets(), ...(steering?.secrets ?? [])]
  if (tapped.state) reporter.report("run.state", { state: tapped.state })
  for (const layer of wanted.filter((candidate) => !layers.includes(candidate))) {
    reporter.report("gap", {
      reason: "layer-off",
      message: `No ${layer.captures} were recorded: ${layer.problem?.()}.`,
    })
  }

  const starts = workers.map(({ layer, worker }) =>
    attempt(() => worker.start(layer.configure(plan, routes, taps.tls))).pipe(
      Effect.catchIf(
        () => !layer.isEssential,
        ({ message }) =>
          Effect.sync(() =>
            reporter.report("gap", {
              reason: "layer-failed",
              message: `No ${layer.captures} were recorded: ${message}`,
              lost: true,
            }),
          ),
      ),
    ),
  )
  // The manifest comes first, so that no kill leaves a run's folder without one.
  const [launch] = yield* Effect.all(
    [taps.startHosted(tapped), attempt(() => writer.start(writerConfigFor(manifest, secrets)))],
    { concurrency: "unbounded" },
  )
  yield* Effect.all(starts, { concurrency: "unbounded" })

  const versionNoted = agentVersion(plan.adapter, launch.command, plan.env)
    .then((version) => (version ? writer.bus.call("amend", { agent: { ...manifest.agent, version } }) : undefined))
    .catch(() => {})
  isReady = true
  plan.onReady?.()
  const onInput = inputReporter(reporter)
  const finish = async (exit?: AgentExit): Promise<Manifest> => {
    steering?.agentEnded()
    await taps.stop()
    for (const { worker } of workers) await worker.stop().catch(() => {})
    if (exit) {
      const { stdin, ...end } = exit
      onInput(stdin)
      reporter.report("run.end", end)
    }
    if (exit) await steering?.conclude()
    await Promise.all([reporter.drain(), versionNoted])
    return writer.bus
      .call("seal")
      .catch((error: Error) => ({ ...manifest, status: "incomplete", problem: error.message }))
  }
  const exit = yield* runToItsEnd(
    plan,
    routes,
    taps.tls,
    runPlannedAgent({ ...plan, io: { ...plan.io, onInput } }, launch, routes, plan.starter?.(reporter)),
  ).pipe(Effect.onError(() => Effect.promise(() => finish())))
  const result: SessionResult = { exit, manifest: yield* Effect.uninterruptible(attempt(() => finish(exit))) }
  return result
}, Effect.scoped)
