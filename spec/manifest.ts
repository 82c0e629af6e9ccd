import * as Schema from "effect/Schema"
import { Int, optional, Struct, String as Text } from "effect/Schema"
import { Sha256 } from "./events.ts"
import { ForkInfo } from "./fork.ts"

const Strings = Schema.Record(Text, Text)

export const FORMAT = 1

export const RUN_ID = /^run_[0-9a-f]{12}$/
export const RunId = Text.check(Schema.isPattern(RUN_ID))

export const COMMIT_ID = /^[0-9a-f]{40}$/

export const GitState = Struct({
  commit: optional(Text),
  branch: optional(Text),
})
export type GitState = typeof GitState.Type

/** Of each part of a sealed run. */
export const Digests = Struct({ events: Sha256, blobs: Sha256, fs: Sha256, redactions: Sha256 })
export type Digests = typeof Digests.Type

export const Artifacts = Struct({
  capture: optional(Schema.Array(Text)),
  resetBeforeReplay: optional(Schema.Array(Text)),
  concurrencyFlag: optional(Text),
})

export const Manifest = Struct({
  format: Schema.Literal(FORMAT),
  id: RunId,
  orcaVersion: Text,
  mode: Schema.Literals(["record", "replay", "fork"]),
  parent: optional(Struct({ runId: RunId, seq: optional(Int), to: optional(Int) })),
  fork: optional(ForkInfo),
  /** A run that says `recording` while nobody holds its lock has died. */
  status: Schema.Literals(["recording", "finished", "incomplete"]),
  /** Why it is incomplete. */
  problem: optional(Text),
  startedAt: Text,
  endedAt: optional(Text),
  agent: Struct({
    adapter: Text,
    version: optional(Text),
    /** The path of its executable, when the user gave one. */
    program: optional(Text),
    /** The arguments after `--`, before the adapter added its own. */
    args: Schema.Array(Text),
    /** What the adapter noted for a relaunch, such as the kind of login. */
    facts: Strings,
    /** Only variables on an allow-list. */
    env: Strings,
    stdin: Schema.Literals(["terminal", "piped", "none"]),
    artifacts: optional(Artifacts),
  }),
  place: Struct({ root: Text, cwd: Text, home: Text, platform: Text }),
  git: optional(GitState),
  /** Upstream base URLs by route name, without credentials. */
  routes: Strings,
  layers: Schema.Array(Text),
  /** The teed MCP servers' transports by name, and the path of `--mcp-config`. */
  mcp: optional(Struct({ config: optional(Text), servers: Schema.Record(Text, Schema.Literals(["stdio", "http"])) })),
  /** The hosts that TLS interception decrypted. Absent when it was off. */
  tlsHosts: optional(Schema.Array(Text)),
  /** The agent ran elsewhere, so orca cannot start it again. */
  attached: optional(Schema.Boolean),
  /** The run travelled without `fs/`. `uncommitted` counts the files that differed from `git.commit` at its start. */
  snapshotsLeftOut: optional(Struct({ uncommitted: optional(Int), examples: optional(Schema.Array(Text)) })),
  /** The agent's model traffic cannot be read, so the run cannot be replayed. */
  outputOnly: optional(Schema.Boolean),
  exitCode: optional(Int),
  firstPrompt: optional(Text),
  /** Events by type. */
  counts: optional(Schema.Record(Text, Int)),
  digests: optional(Digests),
  /** By a key that only the user who recorded it has. */
  signature: optional(Sha256),
  integrity: optional(Sha256),
})
export type Manifest = typeof Manifest.Type
