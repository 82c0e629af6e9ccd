import type { Reporter } from "../../services/lib/bus/reporter.ts"
import type { StartProcess } from "../../services/lib/process.ts"
import type { Manifest } from "../../spec/manifest.ts"
import type { Adapter, Artifacts, Environment, JsonObject } from "../../spec/plugin.ts"
import type { ShellTape } from "../../spec/shell-tape.ts"
import type { Tape } from "../../spec/tape.ts"
import type { TlsConfig } from "../../spec/tls.ts"
import type { TapChoices } from "../taps/choices.ts"
import type { Listening } from "../taps/listening.ts"
import type { TypedSession } from "../typing/session-kind.ts"
import type { Workspace } from "../workspace/workspace.ts"
import type { AgentIo } from "./agent.ts"
import type { Routes, Upstreams } from "./routes.ts"
import type { ForkPlan } from "./steering.ts"

/** One run of an agent under orca. A recording has no tape; a replay and a fork have one. */
export interface SessionPlan {
  readonly mode: Manifest["mode"]
  readonly runId: string
  readonly runDir: string
  /** A private folder for sockets and launch files. */
  readonly launchDir: string
  readonly place: Manifest["place"]
  /** Where a replay or a fork runs. `place` is then its place. */
  readonly workspace?: Workspace
  readonly adapter: Adapter
  /** The agent's executable, in place of the adapter's own. */
  readonly program?: string
  readonly artifacts?: Artifacts
  /** What the adapter kept of the agent's own files when the run was recorded. */
  readonly state?: JsonObject
  readonly args: readonly string[]
  readonly env: Environment
  readonly io: AgentIo
  /** Starts the agent in a way of its own. Not for one in a workspace. */
  starter?(reporter: Reporter): StartProcess
  /** Called when the run's folder exists, and the agent is about to start. */
  onReady?(): void
  /** Aborting ends the agent, and the session then ends as usual. */
  readonly stop?: AbortSignal
  /** The last event of the recording that a replay is to repeat. */
  readonly to?: number
  /** Present when the prompts are to be typed again. With `io.stdin` as `inherit`, the user takes over from a fork's cursor. */
  readonly typed?: TypedSession
  readonly upstreams: Upstreams
  /** The layers that the user turned off. */
  readonly without: readonly string[]
  readonly taps?: TapChoices
  /** For an agent that runs elsewhere. `serve` takes the place of its run. */
  readonly remote?: Listening & { serve(routes: Routes, tls: TlsConfig | undefined): Promise<void> }
  /** The folder of an earlier run with which to share snapshots. */
  readonly earlierRun?: string
  readonly playing?: { readonly tape: Tape; readonly shell: ShellTape; readonly recorded: Manifest }
  readonly fork?: ForkPlan
}
