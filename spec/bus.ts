// What the processes of one run say to each other. Each worker listens on a socket of its own in the launch folder.

import type { ReportedEvent } from "./events.ts"
import type { Manifest } from "./manifest.ts"
import type { Rename } from "./matching/renames.ts"
import type { MatchRules } from "./matching/rules.ts"
import type { Environment, LayerContext, LayerEvents, PluginSettings } from "./plugin.ts"
import type { ShellTape } from "./shell-tape.ts"
import type { ReplayStep, Tape } from "./tape.ts"
import type { TlsConfig } from "./tls.ts"

/** One message: a 32-bit big-endian length, then this as msgpack. A reply repeats the `id` of its call. */
export interface Frame {
  readonly id: number
  readonly clock: number
  readonly method?: string
  readonly value?: unknown
  readonly error?: string
}

export interface RunContext {
  /** The monotonic time, in microseconds, at which the run's clock was zero. */
  readonly origin: number
  /** The workers of this run. */
  readonly workers: readonly string[]
  /** How many times this worker has been restarted. */
  readonly restarts: number
}

/** What every worker answers. `stop` returns once its events are stored. */
export interface WorkerCalls<Config = unknown> {
  start(params: { context: RunContext; config: Config }): void
  stop(): void
}

export interface RedactionConfig {
  /** Keys the placeholders. It is never stored, so a placeholder cannot be used to test a guess. */
  readonly key: string
  /** The values of this run's own credentials. */
  readonly secrets: readonly string[]
  /** The user's own regular expressions. */
  readonly patterns?: readonly string[]
  /** Values that look like secrets and are not. */
  readonly allow?: readonly string[]
}

export interface WriterConfig {
  readonly dir: string
  readonly manifest: Manifest
  readonly redaction: RedactionConfig
  /** Marks the run as the user's own. */
  readonly signingKey?: string
}
export interface WriterCalls {
  /** Returns once the events are on disk. Repeats are ignored. */
  append(params: { events: readonly ReportedEvent[]; now?: boolean }): void
  /** Adds to the manifest what was not known at the start. */
  amend(fields: Partial<Manifest>): void
  /** Ends the run, and returns its last manifest even when that could not be stored. */
  seal(): Manifest
}

export interface ProxyConfig {
  /** The address to listen on. The default is loopback. */
  readonly bind?: string
  readonly tls?: TlsConfig
  readonly port: number
  /** The first path segment of every base URL. */
  readonly secret: string
  /** Upstream base URLs by route name, which is the second segment. */
  readonly routes: Readonly<Record<string, string>>
  /** A route may also be any origin, encoded. */
  readonly anyOrigin?: boolean
  readonly rules: MatchRules
  readonly tape?: Tape
}
export interface ProxyCalls {
  /** Returns when the recorded order allows this command to end. */
  commandExited(params: { command: string }): void
  /** The same, but holds back what follows until `commandExited`. */
  commandDue(params: { command: string }): void
  /** What has another name than in the recording, as far as is known by now. */
  renames(): readonly Rename[]
  /** `id` is the recorded command's. */
  commandBegan(params: { id: string }): void
  /** The steps of the replay so far, from that index on. */
  progress(params: { from: number }): readonly ReplayStep[]
  /** Lets the answer of a held entry go. */
  release(params: { id: string }): void
}

export interface FswatchConfig {
  readonly root: string
  /** Where git can read the workspace at the start, if not at `root`. */
  readonly repository?: string
  /** The run's `fs/` folder. */
  readonly store: string
  /** The `fs/` folder of an earlier run, whose unchanged content this run may share. */
  readonly earlier?: string
  /** Leave out what that run left out, whatever this machine's git settings say. */
  readonly sameRules?: boolean
  /** Ignored paths to snapshot all the same. */
  readonly include: readonly string[]
  /** Take a snapshot whenever something changes, without being asked. */
  readonly follow?: boolean
}
export interface FswatchCalls {
  /** Returns its tree, unless it failed. */
  snapshot(params: { reason: "request" | "command" | "change"; cause?: string }): string | undefined
}

export interface ShimConfig {
  /** Where the hook files are. */
  readonly dir: string
  /** The workspace, as the service reaches it. */
  readonly root: string
  /** What to put before a path of the agent's to reach it. */
  readonly outside?: string
  /** These two are the adapter's. */
  readonly wrappedCommand?: RegExp
  readonly cwdFile?: RegExp
  readonly tape?: ShellTape
}
export interface ShimCalls {
  /** The agent has made its first model call, so any command that is still running is what launched it. */
  agentStarted(): void
}

/** For a layer made with `defineLayer`. A built-in one has no `module`. */
export interface HostedConfig {
  readonly module?: string
  /** The file of `orcareplay/plugin`. */
  readonly kit: string
  /** Present when the module is a plugin's. */
  readonly settings?: PluginSettings
  readonly context: Omit<LayerContext<LayerEvents>, "dir" | "isRestart" | "emit">
}
export interface HostedCalls {
  /** The layer's changes to the agent's environment. */
  environment(): Environment
}

/** The calls that one worker may make on another. */
export interface Peers {
  writer: WriterCalls
  proxy: ProxyCalls
  fswatch: FswatchCalls
  shim: ShimCalls
}
