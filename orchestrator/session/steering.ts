// What a session does differently when it is a fork.
import type * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Clock } from "../../services/lib/bus/clock.ts"
import type { Reporter } from "../../services/lib/bus/reporter.ts"
import type { OrcaError } from "../../spec/errors.ts"
import type { Manifest } from "../../spec/manifest.ts"
import type { Routes } from "./routes.ts"

export interface SessionParts {
  readonly routes: Routes
  readonly clock: Clock
  readonly reporter: Reporter
}

export interface Steering {
  readonly manifest: Partial<Manifest>
  /** Keys that are not in the environment. */
  readonly secrets: readonly string[]
  /** The agent has exited, and the layers are about to stop. */
  agentEnded(): void
  /** Runs after the last snapshot, and before the trace is sealed. */
  conclude(): Promise<void>
}

export interface ForkPlan {
  /** Without one the agent gets a made-up key, and the proxy brings the key of the fork's model. */
  readonly hasLogin: boolean
  /** Runs once the agent's upstreams are known, and before it starts. */
  steer(parts: SessionParts): Effect.Effect<Steering, OrcaError, Scope.Scope>
}
