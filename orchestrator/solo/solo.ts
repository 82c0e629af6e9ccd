// Runs one worker with no others. This process stands in for the writer, and hands each event to the caller.
import * as Effect from "effect/Effect"
import type { BoundSocket } from "../../services/lib/bound-socket.ts"
import { busAddress } from "../../services/lib/bus/address.ts"
import { Clock, monotonicMicros } from "../../services/lib/bus/clock.ts"
import { serveBus } from "../../services/lib/bus/server.ts"
import { redactEvent } from "../../services/lib/redaction/events.ts"
import { Redactor } from "../../services/lib/redaction/redactor.ts"
import type { WriterCalls } from "../../spec/bus.ts"
import type { ReportedEvent } from "../../spec/events.ts"
import type { SessionOptions } from "../api/options.ts"
import { attempt } from "../attempt.ts"
import { privateFolder } from "../session/private-folder.ts"
import { redactionFor, withSecrets } from "../session/redaction-config.ts"
import { superviseWorker } from "../session/supervisor.ts"
import type { Project } from "../store/project.ts"

export interface ServiceOptions extends SessionOptions {
  /** For the proxy. The default is any free one. */
  readonly port?: number
  /** The folder for fswatch, or the command for the shim. */
  readonly args?: readonly string[]
  /** For the writer: events as JSON, one a line. */
  readonly input?: AsyncIterable<string>
  readonly onEvent: (event: ReportedEvent) => void
}

export interface ServiceResult {
  /** The shim's command's, or else 0. */
  readonly exitCode: number
}

export const soloCrew = Effect.fnUntraced(function* ({ env }: Project, name: string, options: ServiceOptions) {
  const onDeath = (_name: string, how: string): void =>
    options.onProgress?.({ message: `The ${name} process died (${how}).` })
  return { launchDir: yield* privateFolder, clock: new Clock(monotonicMicros()), env, names: [name], onDeath }
})

interface WorkerNeeds {
  readonly secrets?: readonly string[]
  readonly sockets?: readonly BoundSocket[]
  /** The folder of `services/` to run, if it is not the worker's name. */
  readonly program?: string
}

/** The worker runs until the scope closes, and its last events are handed over before that ends. */
export const startAlone = Effect.fnUntraced(function* (
  project: Project,
  name: string,
  options: ServiceOptions,
  configure: (launchDir: string) => unknown,
  { secrets = [], sockets, program }: WorkerNeeds = {},
) {
  const crew = yield* soloCrew(project, name, options)
  const redactor = new Redactor(withSecrets(redactionFor(project), secrets))
  const append = (_method: string, params: unknown): void => {
    for (const event of (params as Parameters<WriterCalls["append"]>[0]).events)
      options.onEvent(redactEvent(event, redactor))
  }
  yield* Effect.acquireRelease(
    attempt(() => serveBus(busAddress(crew.launchDir, "writer"), crew.clock, append)),
    (server) => Effect.sync(() => server.close()),
  )
  const worker = yield* superviseWorker(name, { ...crew, sockets: { [name]: sockets } }, program)
  yield* Effect.acquireRelease(
    attempt(async () => worker.start(await configure(crew.launchDir))),
    () => Effect.ignore(attempt(() => worker.stop())),
  )
  return crew.launchDir
})

/** For a service with no end of its own. */
export const untilAborted = ({ signal }: ServiceOptions): Effect.Effect<ServiceResult> =>
  Effect.callback((resume) => {
    const finish = (): void => resume(Effect.succeed({ exitCode: 0 }))
    if (signal?.aborted) finish()
    else signal?.addEventListener("abort", finish)
  })
