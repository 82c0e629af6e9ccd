// `orcareplay/plugin`: all that a plugin needs. The built-in adapters import nothing else of orca's.

import type { JsonObject } from "./json.ts"
import type { MatchRules } from "./matching/rules.ts"
import type { Driving } from "./plugin-kit/driving.ts"
import type { McpHooks } from "./plugin-kit/mcp.ts"
import type { AgentSetup } from "./plugin-kit/setup.ts"
import type { Typing } from "./plugin-kit/typing.ts"

export type { Content, Message, ModelRequest, ModelResponse, Part, Tool, Usage } from "./conversation.ts"
export { misuse } from "./errors.ts"
export { asArray, asNumber, asObject, asString, type JsonObject, parseJson } from "./json.ts"
export type { MatchRules, Volatile } from "./matching/rules.ts"
export { shellQuote, takeFlag, userCommand } from "./plugin-kit/args.ts"
export { mergeConfig, parseConfig, readConfig } from "./plugin-kit/config.ts"
export {
  type ContractCheck,
  type ContractResult,
  checkAdapterContract,
  formatContractResult,
} from "./plugin-kit/contract.ts"
export {
  type Contributions,
  definePlugin,
  defineProvider,
  type Plugin,
  type PluginSettings,
  type Price,
  type Provider,
  type ProviderReply,
} from "./plugin-kit/definition.ts"
export { withDotenv } from "./plugin-kit/dotenv.ts"
export {
  type AgentActivity,
  type Approval,
  type Driven,
  type DriveOption,
  type DriveRequest,
  type Driving,
  flag,
  type OutputEvent,
  type SessionClues,
} from "./plugin-kit/driving.ts"
export { FAKE_KEY, keysAsRecorded, passKey, passThrough } from "./plugin-kit/keys.ts"
export {
  type CaptureLayer,
  defineLayer,
  type EmitOptions,
  type LayerContext,
  type LayerEvents,
  type RunningLayer,
} from "./plugin-kit/layer.ts"
export type { McpHooks, McpServers } from "./plugin-kit/mcp.ts"
export { scaffoldAdapter } from "./plugin-kit/scaffold.ts"
export type { AgentSetup } from "./plugin-kit/setup.ts"
export { readTranscript, transcriptsNewestFirst, transcriptText } from "./plugin-kit/transcripts.ts"
export { type Trial, tryLaunch } from "./plugin-kit/trial.ts"

export { KEYS, type TypedRequest, type Typing } from "./plugin-kit/typing.ts"
export type { RetrievalBatch, RetrievalRule } from "./retrieval/rules.ts"

export type Environment = Readonly<Record<string, string | undefined>>

/** The ways into the shell layer. An adapter uses the one that its agent's commands go through. */
export interface ShellHooks {
  /** Variables that catch `sh`, `bash` and `zsh` started through PATH, and any `bash -c` through BASH_ENV. */
  readonly env: Readonly<Record<string, string>>
  /** A folder of stand-ins for `sh`, `bash` and `zsh`. */
  readonly binDir: string
  /**
   * The text of an executable script that runs `prelude` and then records one command. The prelude is bash that leaves
   * the real command line in "$@", as in `set -- /bin/bash -c "$1"`.
   */
  script(prelude: string): string
}

/** Where and as whom an agent would run. */
export interface Surroundings {
  readonly cwd: string
  /** The project's top folder. */
  readonly root: string
  readonly home: string
  readonly env: Environment
}

export interface LaunchContext extends Surroundings {
  readonly mode: "record" | "replay" | "fork"
  /** Whether any request may reach a real model. When none can, the agent needs only a made-up key. */
  readonly live: boolean
  /** What the user gave after `--`. */
  readonly args: readonly string[]
  /** The `facts` that this adapter returned when the run was recorded. Empty while recording. */
  readonly facts: Readonly<Record<string, string>>
  /** Likewise the `state`, with its secrets redacted. */
  readonly state?: JsonObject
  /** Absent when the shell layer is off. */
  readonly shell?: ShellHooks
  /** Commands are answered from the recording and there is no sandbox, so the agent's hooks must not run either. */
  readonly holdsHooks?: boolean
  /** Whether TLS interception records the calls to this URL, so that it needs no redirecting. */
  isIntercepted?(url: string): boolean
  /** Absent when the MCP layer is off. */
  readonly mcp?: McpHooks
  /**
   * The base URL to give the agent in place of `upstream`. Each upstream needs a route name of its own. The user's
   * `--upstream-openai` overrides the upstream of the routes `openai` and `openai.<anything>`, and so on.
   */
  redirect(route: string, upstream: string): string
  /** For code inside the agent that learns of an origin only as it is called: append it, URI-encoded, and the path. */
  redirectAnyOrigin(): string
  /** Where the recording's route led, in a session that reaches no model. Otherwise undefined. */
  recordedUpstream(route: string): string | undefined
  /** Puts a file in a private folder that is removed with the session, and returns its path. */
  file(name: string, content: string, options?: { executable?: boolean }): string
  /** A private stand-in for one of the user's config folders: it holds `files`, and links to all else but `hidden` names. */
  overlay(folder: string, files: Readonly<Record<string, string>>, hidden?: RegExp): string
}

export interface Launch {
  readonly command: string
  readonly args: readonly string[]
  /** Changes to the environment. `undefined` removes a variable. */
  readonly env: Environment
  /** Kept in the manifest and handed back on a replay. Never a secret. */
  readonly facts?: Readonly<Record<string, string>>
  /** The agent's own files that this run builds on, such as the transcript that it resumes. Kept in the trace. */
  readonly state?: JsonObject
}

/** What a pipeline keeps between runs. Paths are whole files or folders, from the project's top folder. */
export interface Artifacts {
  /** Snapshotted even where git ignores them. Credential files stay out. */
  readonly capture?: readonly string[]
  /** Removed from a replay's workspace, unless the recording began with them and captured them. */
  readonly resetBeforeReplay?: readonly string[]
  /** `orca replay --serialize` sets this flag to 1. */
  readonly concurrencyFlag?: string
}

export interface Adapter {
  /** In kebab-case. */
  readonly id: string
  readonly title: string
  /** Other names for it on the command line. */
  readonly aliases?: readonly string[]
  /**
   * For one that redirects nothing. `transport` leaves the model traffic to TLS interception. `output` says that the
   * traffic cannot be read at all: its runs hold what `driving.normalise` finds, and cannot be replayed.
   */
  readonly capture?: "transport" | "output"
  /** The agent's executable. Absent when the user names the command. */
  readonly binary?: string
  /** For an adapter with no `binary`: the programs for which `orca record -- <command>` picks it. */
  readonly commands?: readonly string[]
  /** The range of agent versions that the adapter was verified against. */
  readonly versions?: string
  /** Variables that shape the agent's requests, to record and to set again on a replay. Never credentials. */
  readonly recordEnv?: readonly string[]
  readonly rules?: MatchRules
  /**
   * For an agent that wraps each command in shell code of its own: captures the real command, as one quoted word, or
   * as it is in a group named `plain`.
   */
  readonly wrappedCommand?: RegExp
  /** Captures from that shell code the file to which it writes the folder in which the command ended. */
  readonly cwdFile?: RegExp
  readonly artifacts?: Artifacts
  /** What the contract launches it with, where it needs something to redirect. */
  readonly sample?: { readonly args?: readonly string[]; readonly env?: Environment }
  /** How to run it for `orca record --prompt`. */
  readonly driving?: Driving
  readonly setup?: AgentSetup
  /** How to type a session again that was typed. */
  readonly typing?: Typing
  /** Without `typing`: the arguments that send one prompt with no terminal. Undefined if these do already. */
  headless?(args: readonly string[], prompt: string): readonly string[] | undefined
  /** Changes the recorded arguments for a replay or a fork. */
  replayArgs?(args: readonly string[]): readonly string[]
  /** Whether the project shows signs of being worked on with this agent. It settles a choice among installed agents. */
  detect?(surroundings: Surroundings): boolean | Promise<boolean>
  /** Whether the user has a key or login for the agent, and the files in which the agent refreshes its tokens. */
  login?(surroundings: Pick<Surroundings, "env" | "home">): { isPresent: boolean; files: readonly string[] }
  /**
   * What the agent's config makes it start that orca can neither answer for nor hold back, as in `the MCP server "db"`.
   * A replay with no sandbox names these and asks first.
   */
  unheld?(context: Surroundings & { readonly args: readonly string[] }): Promise<readonly string[]>
  /** Says how to start the agent. It may read the user's config, and never changes it. */
  prepare(context: LaunchContext): Launch | Promise<Launch>
}

export const defineAdapter = (adapter: Adapter): Adapter => adapter
