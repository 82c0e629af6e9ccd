// Runs a layer that was made with `defineLayer` as a worker.
import { existsSync } from "node:fs"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import type { HostedCalls, HostedConfig } from "../../spec/bus.ts"
import { messageOf, toOrcaError } from "../../spec/errors.ts"
import type { CaptureLayer, EmitOptions, LayerContext, LayerEvents } from "../../spec/plugin.ts"
import type { Stamp } from "./bus/reporter.ts"
import { makePrivateFolder } from "./files.ts"
import { runService, type Worker } from "./service.ts"
import { within } from "./wait.ts"

/** A layer that hangs must not keep the run from being sealed. */
const STOP_WAIT_MS = 5000

function emitter(layer: CaptureLayer, { reporter, clock }: Worker): LayerContext<LayerEvents>["emit"] {
  // Taken together, so that a time of day can be placed on the run's clock.
  const [startClock, startTime] = [clock.tick(), performance.timeOrigin + performance.now()]
  const momentOf = (at: number): Stamp => ({
    id: "",
    clock: Math.min(clock.tick(), Math.max(0, Math.round(startClock + (at - startTime) * 1000))),
    time: new Date(at).toISOString(),
  })
  return (type, data, { causes, at, failed }: EmitOptions = {}) => {
    const describe = layer.events[type]
    if (!describe) throw new Error(`The ${layer.name} layer emitted ${type}, which is not among its events.`)
    const stamp = reporter.stamp(at === undefined ? undefined : momentOf(at))
    // Through JSON now, so that the layer may go on using the object, and the bus meets nothing that it cannot carry.
    const stored = JSON.parse(
      JSON.stringify({ ...(data as object), summary: describe(data as never), failed: failed || undefined }),
    )
    return reporter.reportAny(type, stored, { stamp, causes })
  }
}

export function hostLayer(name: string, load: (config: HostedConfig) => Promise<CaptureLayer>): Promise<void> {
  const start = Effect.fnUntraced(function* (config: HostedConfig, worker: Worker) {
    process.once("uncaughtException", (cause) => {
      const message = `The ${name} layer threw: ${messageOf(cause)}`
      worker.reporter.report("gap", { reason: "layer-failed", message, lost: true })
      void worker.reporter.drain().finally(() => process.exit(1))
    })
    const begin = async () => {
      const layer = await load(config)
      const dir = join(worker.launchDir, "layers", name)
      makePrivateFolder(dir)
      // The recorded folder of a project that has moved exists only inside the sandbox.
      if (existsSync(config.context.cwd)) process.chdir(config.context.cwd)
      return layer.start({
        ...config.context,
        dir,
        isRestart: worker.context.restarts > 0,
        emit: emitter(layer, worker),
      })
    }
    const running = yield* Effect.tryPromise({ try: begin, catch: toOrcaError })
    const stop = async (): Promise<void> => {
      if (await within(STOP_WAIT_MS, (async () => running?.stop?.())())) return
      const message = `The ${name} layer failed to stop, so its last events may be missing.`
      worker.reporter.report("gap", { reason: "layer-failed", message, lost: true })
    }
    yield* Effect.addFinalizer(() => Effect.promise(stop))
    return { environment: () => running?.env ?? {} }
  })
  return runService<HostedConfig, HostedCalls>({ name, start })
}
