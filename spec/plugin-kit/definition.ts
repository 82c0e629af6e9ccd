// What a plugin's module exports.
import type { ModelRequest, Part, StopReason, Usage } from "../conversation.ts"
import type { Adapter } from "../plugin.ts"
import type { RetrievalRule } from "../retrieval/rules.ts"
import type { CaptureLayer } from "./layer.ts"

/** US dollars per million tokens. Cached tokens cost as much as `input` unless they have a rate of their own. */
export interface Price {
  readonly input: number
  readonly output: number
  readonly cacheRead?: number
  readonly cacheWrite?: number
}

export interface ProviderReply {
  /** Text, reasoning and tool calls. */
  readonly parts: readonly Part[]
  readonly stop?: StopReason
  readonly usage: Usage
}

/** Serves forks. Its models are named `<id>/<model>`. */
export interface Provider {
  readonly id: string
  models(): readonly string[] | Promise<readonly string[]>
  /** To fail, throw. An error's `status`, such as 429, reaches the agent as the HTTP status. */
  invoke(request: ModelRequest, options: { readonly signal: AbortSignal }): ProviderReply | Promise<ProviderReply>
  /** Null when it is not known. */
  price(model: string): Price | null
}

export interface Contributions {
  readonly adapters?: readonly Adapter[]
  readonly retrieval?: readonly RetrievalRule[]
  readonly layers?: readonly CaptureLayer[]
  readonly providers?: readonly Provider[]
}

export type PluginSettings = Readonly<Record<string, string | number | boolean | undefined>>

export type Plugin = Contributions | ((settings: PluginSettings) => Contributions | Promise<Contributions>)

export const definePlugin = (plugin: Plugin): Plugin => plugin
export const defineProvider = (provider: Provider): Provider => provider
