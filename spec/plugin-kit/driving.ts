// How an adapter turns `orca record --prompt …` into its agent's own headless command line.
import type { Tool, Usage } from "../conversation.ts"
import type { JsonObject } from "../json.ts"
import type { Environment } from "../plugin.ts"

/** `inherit` leaves it to the agent's own settings. With `prompt` it must ask, and nobody is there to say yes. */
export type Approval = "inherit" | "skip" | "prompt"

export type DriveOption = "model" | "effort" | "image" | "resume" | "approval skip" | "approval prompt"

export interface DriveRequest {
  readonly prompt: string
  readonly model?: string
  readonly effort?: string
  /** Full paths. */
  readonly images: readonly string[]
  readonly approval: Approval
  /** The agent's id for the session to continue. */
  readonly resume?: string
  /** A new UUID, for an agent that lets its caller name the session. */
  readonly newSession: string
  /** What the user gave after `--`. */
  readonly args: readonly string[]
}

export interface Driven {
  /** They reach `prepare`, and are recorded, as if the user had typed them. */
  readonly args: readonly string[]
  readonly stdin?: string
  /** A replay sets these again if the adapter's `recordEnv` names them. */
  readonly env?: Environment
}

/** What a run holds that may name its session. */
export interface SessionClues {
  readonly args: readonly string[]
  /** Those of its first model request. */
  readonly headers: Readonly<Record<string, string>>
}

/** Something that an agent did, in the same form for every agent. */
export type AgentActivity =
  | { readonly type: "assistant.text" | "assistant.reasoning"; readonly text: string }
  | { readonly type: "tool.started"; readonly callId: string; readonly name: string; readonly input: unknown }
  | {
      readonly type: "tool.completed"
      readonly callId: string
      readonly name: string
      readonly output: string
      readonly isError: boolean
    }
  | { readonly type: "error"; readonly message: string }

/** What a normaliser finds in an agent's output. Each `usage` adds to the run's total. */
export type OutputEvent =
  | AgentActivity
  | { readonly type: "session"; readonly sessionId: string; readonly model?: string }
  | { readonly type: "usage"; readonly usage: Usage }

export interface Driving {
  /** orca refuses the options that are not listed. */
  readonly takes: readonly DriveOption[]
  command(request: DriveRequest): Driven
  /** The agent's id for a run's session. An adapter with `normalise` reports it there. */
  sessionIn?(clues: SessionClues): string | undefined
  /** Whether a conversation with these tools is one that the agent holds for itself. It then makes no events. */
  isAside?(tools: readonly Tool[]): boolean
  /** For an agent whose traffic cannot be read: what one line of its JSON output says. */
  normalise?(line: JsonObject): readonly OutputEvent[]
}

/** A flag with its value, or nothing. */
export const flag = (name: string, value: string | undefined): string[] => (value === undefined ? [] : [name, value])
