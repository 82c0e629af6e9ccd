// The layers that must change how the agent is launched: MCP, TLS interception, and those made with `defineLayer`.
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { Reporter } from "../../services/lib/bus/reporter.ts"
import { credentialValues } from "../../services/lib/redaction/detect.ts"
import type { HostedCalls } from "../../spec/bus.ts"
import { messageOf } from "../../spec/errors.ts"
import type { Launch } from "../../spec/plugin.ts"
import { proxyLogin } from "../../spec/tls.ts"
import { launchFiles } from "../adapters/launch-files.ts"
import { attempt } from "../attempt.ts"
import { holdPort } from "../session/held-port.ts"
import { isLive } from "../session/launch.ts"
import type { SessionPlan } from "../session/plan.ts"
import type { Routes } from "../session/routes.ts"
import { type Crew, type SupervisedWorker, superviseWorker } from "../session/supervisor.ts"
import { hostedConfig, programOf } from "./hosted.ts"
import { openMcp } from "./mcp.ts"
import { interceptingEnv, openTls } from "./tls.ts"

/** A layer that hangs must not keep the agent from starting. */
const START_SECONDS = 30

/** Their workers last as long as the scope, and their names are added to the crew's. */
export const openTaps = Effect.fnUntraced(function* (
  plan: SessionPlan,
  routes: Routes,
  crew: Crew,
  reporter: Reporter,
) {
  const { mcp: mcpChoice, tlsHosts, hosted = [] } = plan.taps ?? {}
  const workers: SupervisedWorker<never>[] = []
  const teePort = mcpChoice && (yield* holdPort())
  const enlist = Effect.fnUntraced(function* (name: string, program?: string) {
    const worker = yield* superviseWorker<HostedCalls>(
      name,
      { ...crew, sockets: { mcptee: teePort?.sockets } },
      program,
    )
    crew.names.push(name)
    workers.push(worker as SupervisedWorker<never>)
    return worker
  })
  const failed = (captures: string) => (cause: unknown) => {
    const message = `No ${captures} were recorded: ${messageOf(cause)}`
    reporter.report("gap", { reason: "layer-failed", message, lost: true })
    return {}
  }

  const hosts = yield* Effect.forEach(hosted, (layer) =>
    Effect.map(enlist(layer.name, programOf(layer)), (worker) => ({ layer, worker })),
  )
  const mcp = yield* attempt(
    async () => teePort && openMcp(plan, mcpChoice, { port: teePort.port, secret: routes.secret }),
  )
  const tls = yield* attempt(async () => tlsHosts && openTls(tlsHosts, plan.runId, plan.upstreams))

  const startMcp = Effect.fnUntraced(function* (launch: Launch) {
    if (!mcp) return launch
    const handed = yield* attempt(() => mcp.handOver(launch, plan.adapter.binary))
    for (const [server, why] of mcp.routes.skipped)
      reporter.report("mcp.note", { server, kind: "skipped", message: `It is not recorded, because ${why}.` })
    // Most runs have no server, and so no process for the tee.
    if (Object.keys(mcp.routes.transports).length === 0) return handed
    const worker = yield* enlist("mcptee")
    const { port } = mcp.routes
    yield* attempt(() => worker.start(mcp.config()).catch(failed("MCP messages")))
    if (port !== undefined) yield* attempt(async () => plan.workspace?.site.enclosure.expose(port))
    return handed
  })

  /** Returns the launch with what MCP and TLS interception need in it. */
  const start = Effect.fnUntraced(function* (prepared: Launch) {
    const launch = yield* startMcp(prepared)
    const { file } = launchFiles(join(plan.launchDir, "files"))
    const intercepting = tls && (yield* attempt(() => interceptingEnv(tls, routes, launch.env ?? {}, file)))
    return { ...launch, env: { ...launch.env, ...intercepting } }
  })

  /** The same for the layers made with `defineLayer`. */
  const startHosted = Effect.fnUntraced(function* (launch: Launch) {
    const env = { ...launch.env }
    // One after another, so that two layers can both add to one variable.
    for (const { layer, worker } of hosts) {
      const config = hostedConfig(layer, { ...plan.place, mode: plan.mode, live: isLive(plan), env: { ...env } })
      const overdue = new Error(`The ${layer.name} layer had not started after ${START_SECONDS} seconds.`)
      const timer = setTimeout(() => void worker.kill(overdue), START_SECONDS * 1000).unref()
      const changes = worker.start(config).then(() => worker.bus.call("environment"))
      Object.assign(env, yield* attempt(() => changes.catch(failed(layer.captures))))
      clearTimeout(timer)
    }
    return { ...launch, env }
  })

  return {
    mcp: mcp?.routes,
    tls,
    start,
    startHosted,
    stop: () => Promise.allSettled(workers.map((worker) => worker.stop())),
    /** These two are complete once `start` has run. */
    manifest: () => ({ mcp: mcp?.stored(), tlsHosts }),
    secrets: () => [
      ...credentialValues(mcp?.routes.settings ?? {}).map((value) => value.replace(/^(Bearer|Basic) /i, "")),
      ...(tls ? [proxyLogin(routes.secret)] : []),
    ],
  }
})
