// How the proxy and the orchestrator share a fork's live part: the proxy asks before each call, and reports after it.
import type { Usage } from "./conversation.ts"
import type { ForkEdit, WireDialect } from "./fork.ts"

/** Where the agent was sending its call anyway, with the agent's own credentials. */
export interface AgentTarget {
  readonly kind: "agent"
  readonly model: string
}

/** Another server. It gets this key, and nothing that the agent sent to identify itself. */
export interface ServerTarget {
  readonly kind: "server"
  readonly model: string
  readonly dialect: WireDialect
  /** Up to and including the API's version. */
  readonly url: string
  readonly key?: string
  /** The key goes in `Authorization`, whichever header the dialect would use. */
  readonly isBearer?: boolean
}

export type Target = AgentTarget | ServerTarget

export interface LiveCall {
  readonly route: string
  /** What the agent asked for. Absent when it is no model call. */
  readonly model?: { readonly name: string; readonly dialect: string }
  /** It is for the fork's model, and not a call that the agent makes on the side. */
  readonly isMain: boolean
}

/** With neither field, the call goes on untouched. */
export interface Admission {
  readonly refusal?: string
  readonly target?: Target
}

export interface LiveOutcome {
  readonly isMain: boolean
  readonly model: string
  readonly origin: string
  readonly status: number
  readonly usage?: Usage
  readonly error?: string
  /** The server could not be reached, or the request could not be put in its dialect. To try again is useless. */
  readonly isHopeless?: boolean
}

/** The orchestrator's name on the bus. */
export const STEERING = "steering"

export interface SteeringCalls {
  /** All that came before the cursor has happened again. Returns whether the workspace is now as at the checkpoint. */
  cursorReached(): boolean
  /** The agent has left the recording before the cursor. */
  prefixMissed(params: { miss: string }): void
  admit(call: LiveCall): Admission
  answered(outcome: LiveOutcome): void
}

/** Where a tape ends, and what is different from there on. */
export interface Cursor {
  /** The tape's entry for the first request that goes live. */
  readonly entry: number
  /** The model that the agent asks for in it, and the id of the request that began its conversation. */
  readonly model: string
  readonly conversation: string
  readonly edits: readonly ForkEdit[]
}

/** All that a server is told of who is calling. */
export function credentialHeaders({
  dialect,
  key,
  isBearer,
}: Omit<ServerTarget, "kind" | "model">): Record<string, string> {
  const version: Record<string, string> = dialect === "anthropic" ? { "anthropic-version": "2023-06-01" } : {}
  if (!key) return version
  const header = isBearer ? undefined : KEY_HEADERS[dialect]
  return { ...version, ...(header ? { [header]: key } : { authorization: `Bearer ${key}` }) }
}

const KEY_HEADERS: Partial<Record<WireDialect, string>> = { anthropic: "x-api-key", gemini: "x-goog-api-key" }

/** A path below a base URL, whose own query stays. */
export function urlBelow(base: string, path: string): URL {
  const url = new URL(base)
  const below = new URL(url.pathname.replace(/\/+$/, "") + path, url)
  for (const [name, value] of url.searchParams) below.searchParams.set(name, value)
  return below
}
