// What `orca serve` and its clients say to each other. GATEWAY.md describes the protocol.
import * as Schema from "effect/Schema"
import { Int, optional, Struct, String as Text } from "effect/Schema"
import { RunId } from "./manifest.ts"

export const RUNS_PATH = "/v1/runs"
/** The size of an upload once it is unpacked, so that one past the limit is refused before it is sent. */
export const SIZE_HEADER = "x-orca-bytes"
export const PAGE = { usual: 50, most: 500 } as const

export const Source = Schema.Literals(["gateway", "upload"])
export type Source = typeof Source.Type

export const Scope = Schema.Literals(["replay", "relay"])
export type Scope = typeof Scope.Type

export const RemoteRun = Struct({
  runId: RunId,
  source: Source,
  startedAt: optional(Text),
  /** The name of the key that pushed or relayed it. */
  by: optional(Text),
  app: optional(Text),
  turns: optional(Int),
  tools: optional(Int),
  layers: optional(Schema.Array(Text)),
  models: optional(Schema.Array(Text)),
  /** The upstream of each route that a call took. */
  routes: optional(Schema.Record(Text, Text)),
  outcome: optional(Text),
  snapshots: optional(Schema.Boolean),
  /** Of the bundle. */
  bytes: optional(Int),
})
export type RemoteRun = typeof RemoteRun.Type

export const RunPage = Struct({ runs: Schema.Array(RemoteRun), next: optional(Text) })
export type RunPage = typeof RunPage.Type

export const Receipt = Struct({ runId: RunId, status: Schema.Literals(["stored", "replaced", "unchanged"]) })
export type Receipt = typeof Receipt.Type

export const Refusal = Struct({ error: Struct({ reason: Text, message: Text }) })
