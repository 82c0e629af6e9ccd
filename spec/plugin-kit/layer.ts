// A capture layer as one module. orca runs it in a process of its own, and orders, redacts and stores what it emits.
import type { Environment, LaunchContext, Surroundings } from "../plugin.ts"

/** By event type, as in `db.query`: the line that `orca show` prints. The parameter's type is the event's data. */
export type LayerEvents = Readonly<Record<`${string}.${string}`, (data: never) => string>>

export interface EmitOptions {
  /** The ids of the events that led to this one. */
  readonly causes?: readonly (string | undefined)[]
  /** When it happened, in milliseconds since 1970, if that was not just now. */
  readonly at?: number
  /** Marks it as a failure. */
  readonly failed?: boolean
}

/** `env` is the agent's, as the adapter and the earlier layers have left it. */
export interface LayerContext<Events extends LayerEvents> extends Surroundings, Pick<LaunchContext, "mode" | "live"> {
  /** A private folder that the agent can write to, even in a sandbox. It is removed with the session. */
  readonly dir: string
  /** The layer's process died, and this is its second start or later. The agent is already running. */
  readonly isRestart: boolean
  /** Returns the event's id. */
  emit<Type extends keyof Events & string>(
    type: Type,
    data: Events[Type] extends (data: infer Data) => string ? Data : never,
    options?: EmitOptions,
  ): string
}

export interface RunningLayer {
  /** Changes to the agent's environment. */
  readonly env?: Environment
  /** Called when the agent has exited. It may still emit. */
  stop?(): unknown
}

export interface CaptureLayer<Events extends LayerEvents = LayerEvents> {
  /** In kebab-case. */
  readonly name: string
  /** A plural, to complete "No … were recorded". */
  readonly captures: string
  readonly events: Events
  /** The agent starts when this has returned. If it throws, the run goes on with a gap. */
  start(context: LayerContext<Events>): RunningLayer | undefined | Promise<RunningLayer | undefined>
}

export const defineLayer = <const Events extends LayerEvents>(layer: CaptureLayer<Events>): CaptureLayer<Events> =>
  layer
