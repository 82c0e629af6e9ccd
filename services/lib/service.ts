// The shell that every worker process runs in: it answers the bus, and owns the scope of the service inside it.
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import type { Peers, RunContext } from "../../spec/bus.ts"
import { busAddress } from "./bus/address.ts"
import { BusClient } from "./bus/client.ts"
import { Clock, monotonicMicros } from "./bus/clock.ts"
import { Reporter } from "./bus/reporter.ts"
import { type Handlers, serveBus } from "./bus/server.ts"
import { type Heap, limitHeap } from "./heap.ts"
import { abandoned } from "./orphan.ts"

export interface Worker {
  readonly launchDir: string
  readonly context: RunContext
  readonly clock: Clock
  readonly reporter: Reporter
  /** Undefined when that layer is off. */
  peer<Name extends keyof Peers>(name: Name): BusClient<Peers[Name]> | undefined
}

export interface Service<Config, Calls> {
  readonly name: string
  readonly heap?: Heap
  /** Finalizers run when the run ends, and may still report events. */
  start(config: Config, worker: Worker): Effect.Effect<Handlers<Calls>, unknown, Scope.Scope>
  /** Runs before the service is stopped, when the orchestrator has died and the agent has exited. */
  onAbandoned?(worker: Worker): Promise<void>
}

function makeWorker(name: string, launchDir: string, context: RunContext, clock: Clock): Worker {
  const connect = <Calls>(peer: string): BusClient<Calls> => new BusClient(busAddress(launchDir, peer), clock)
  return {
    launchDir,
    context,
    clock,
    reporter: new Reporter(name, context.restarts, clock, connect("writer")),
    peer: (peer) => (context.workers.includes(peer) ? connect(peer) : undefined),
  }
}

export async function runService<Config, Calls>(service: Service<Config, Calls>): Promise<void> {
  const launchDir = process.argv[2] ?? ""
  // Until `start` names the run's origin, this clock must not get ahead of the others.
  const clock = new Clock(monotonicMicros())
  const scope = Effect.runSync(Scope.make())
  let worker: Worker | undefined
  let onStart: (handlers: Promise<Handlers<Calls>>) => void
  const started = new Promise<Handlers<Calls>>((resolve) => {
    onStart = resolve
  })

  const start = async ({ context, config }: { context: RunContext; config: Config }): Promise<void> => {
    if (!worker) {
      clock.origin = context.origin
      worker = makeWorker(service.name, launchDir, context, clock)
      onStart(Effect.runPromise(Scope.provide(service.start(config, worker), scope)))
      limitHeap(service.heap)
    }
    await started
  }
  const stop = async (): Promise<void> => {
    await Effect.runPromise(Scope.close(scope, Exit.void))
    await worker?.reporter.drain()
  }

  await serveBus(busAddress(launchDir, service.name), clock, async (method, params) => {
    if (method === "start") return start(params as Parameters<typeof start>[0])
    if (method === "stop") return stop()
    return ((await started)[method as keyof Calls] as (params: unknown) => unknown)(params)
  })
  await abandoned(launchDir, () => worker !== undefined)
  if (worker) await service.onAbandoned?.(worker)
  await stop()
  process.exit(0)
}
