// Starts worker processes, starts them again when they die, and ends them with the session's scope.
import { type ChildProcess, spawn } from "node:child_process"
import * as Effect from "effect/Effect"
import type { BoundSocket } from "../../services/lib/bound-socket.ts"
import { busAddress } from "../../services/lib/bus/address.ts"
import { BusClient } from "../../services/lib/bus/client.ts"
import type { Clock } from "../../services/lib/bus/clock.ts"
import type { RunContext, WorkerCalls } from "../../spec/bus.ts"
import type { Environment } from "../../spec/plugin.ts"
import { builtFile } from "../package-info.ts"
import { leashOf } from "./janitor.ts"

/** A worker that dies this often within the window is not coming back. */
const CRASH_LOOP = { deaths: 5, withinMs: 1000 }

/** These open no TLS connection, and Node would take longer to parse NODE_EXTRA_CA_CERTS than to start them. */
const OFFLINE_PROGRAMS = ["writer", "shim", "fswatch", "structure"]

/** The descriptor after the three streams and the janitor's leash. */
const FIRST_SOCKET = 4

export interface Crew {
  readonly launchDir: string
  readonly clock: Clock
  readonly env: Environment
  /** A layer may join until the workers are started. */
  readonly names: string[]
  /** Listening sockets, by the name of the worker that accepts on each. */
  readonly sockets?: Readonly<Record<string, readonly BoundSocket[] | undefined>>
  onDeath(name: string, how: string, isRestarted: boolean): void
}

export class SupervisedWorker<Calls = unknown> {
  readonly bus: BusClient<WorkerCalls & Calls>
  readonly #control: BusClient<WorkerCalls>
  readonly #deaths: number[] = []
  #child: ChildProcess
  #exited: Promise<unknown> = Promise.resolve()
  #start?: { context: { -readonly [Key in keyof RunContext]: RunContext[Key] }; config: unknown }
  #started: Promise<void> = Promise.resolve()
  #isRetired = false

  constructor(
    readonly name: string,
    private readonly crew: Crew,
    /** The folder of `services/` to run. */
    private readonly program: string = name,
  ) {
    this.bus = new BusClient(busAddress(crew.launchDir, name), crew.clock)
    this.#control = this.bus as BusClient<WorkerCalls>
    this.#child = this.#spawn()
  }

  start(config: unknown): Promise<void> {
    const context = { origin: this.crew.clock.origin, workers: this.crew.names, restarts: this.#deaths.length }
    this.#start = { context, config }
    this.#started = this.#control.call("start", this.#start)
    return this.#started
  }

  /** A worker that dies meanwhile is replaced and stopped again. After this, none is. */
  async stop(): Promise<void> {
    for (let deaths = -1; deaths < this.#deaths.length; ) {
      deaths = this.#deaths.length
      await this.#started.catch(() => {})
      await this.#control.call("stop")
    }
    this.#isRetired = true
  }

  /** Its unanswered calls fail with `reason`. */
  async kill(reason?: Error): Promise<void> {
    this.#isRetired = true
    this.bus.close(reason)
    this.#child.kill("SIGKILL")
    await this.#exited
  }

  #spawn(): ChildProcess {
    const sockets = this.crew.sockets?.[this.name] ?? []
    // Detached, so that a Ctrl-C or Ctrl-Z meant for the agent does not reach it. Its stdin closes if we die.
    const child = spawn(
      process.execPath,
      [builtFile(`services/${this.program}/main.cjs`), this.crew.launchDir, this.name],
      {
        cwd: "/",
        env: {
          ...this.crew.env,
          ...(OFFLINE_PROGRAMS.includes(this.program) && { NODE_EXTRA_CA_CERTS: undefined }),
          NODE_OPTIONS: undefined,
          ORCA_SOCKET_FDS: sockets.map((_, index) => FIRST_SOCKET + index).join(" "),
        },
        detached: true,
        windowsHide: true,
        stdio: [
          "pipe",
          "ignore",
          this.crew.env.ORCA_DEBUG ? "inherit" : "ignore",
          leashOf(this.crew.launchDir),
          ...sockets.map(({ fd }) => fd),
        ],
      },
    )
    this.#exited = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(error.message))
      child.on("exit", (code, signal) => resolve(signal ?? `exit code ${code}`))
    }).then((how) => this.#onExit(how))
    return child
  }

  #onExit(how: string): void {
    if (this.#isRetired) {
      this.bus.close()
      return
    }
    this.#deaths.push(performance.now())
    const isRestarted = performance.now() - (this.#deaths.at(-CRASH_LOOP.deaths) ?? -Infinity) > CRASH_LOOP.withinMs
    this.crew.onDeath(this.name, how, isRestarted)
    if (!isRestarted) {
      for (const socket of this.crew.sockets?.[this.name] ?? []) socket.close()
      this.bus.close(new Error(`The ${this.name} process keeps dying (${how}). Set ORCA_DEBUG=1 to see why.`))
      return
    }
    this.#child = this.#spawn()
    if (!this.#start) return
    // In place, because a call that the dead worker never answered is sent again, ahead of this one.
    this.#start.context.restarts = this.#deaths.length
    this.start(this.#start.config).catch(() => {})
  }
}

export const superviseWorker = Effect.fnUntraced(function* <Calls>(name: string, crew: Crew, program?: string) {
  return yield* Effect.acquireRelease(
    Effect.sync(() => new SupervisedWorker<Calls>(name, crew, program)),
    (worker) => Effect.promise(() => worker.kill()),
  )
})
