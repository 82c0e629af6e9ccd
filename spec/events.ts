// Trace format 1: the events. FORMAT.md is the prose, and schema/ is generated from this file.

import * as Schema from "effect/Schema"
import { Boolean as Flag, Int, optional, Struct, String as Text } from "effect/Schema"
import {
  Content,
  Message,
  ModelError,
  StopReason,
  Tool,
  toolCallFields,
  toolResultFields,
  Usage,
} from "./conversation.ts"
import { FORK_EVENT_DATA, Rerouted } from "./fork.ts"
import { LAYER_EVENT_DATA } from "./layer-events.ts"
import { OutputEvent } from "./output-events.ts"

const Headers = Schema.Record(Text, Text)
const Count = Int.check(Schema.isGreaterThanOrEqualTo(0))
const ObjectId = Text.check(Schema.isPattern(/^[0-9a-f]{40}$/))
export const Sha256 = Text.check(Schema.isPattern(/^[0-9a-f]{64}$/))

/** One new segment of text, or `[request id, first, count]`: a run of the segments of an earlier request. */
export const BodyPart = Schema.Union([Text, Schema.Tuple([Text, Count, Count])])
export type BodyPart = typeof BodyPart.Type

export const RequestWire = Struct({ headers: Headers, body: Schema.Array(BodyPart), base64: optional(Flag) })
export type RequestWire = typeof RequestWire.Type

export const ResponseWire = Struct({
  headers: Headers,
  body: Text,
  base64: optional(Flag),
  /** For each chunk, the milliseconds since the one before it (or since the request) and its length in bytes. */
  timing: Schema.Array(Schema.Tuple([Count, Count])),
})
export type ResponseWire = typeof ResponseWire.Type

/** How a request was answered when there was a tape. `recorded` is the id of a request in the parent run. */
export const Served = Struct({
  from: Schema.Literals(["tape", "live", "stand-in", "refused"]),
  recorded: optional(Text),
  /** Why the tape had no answer. `recorded` is then the nearest request. */
  miss: optional(Text),
  /** For a batch that was put together from the inputs of others: all of those requests. */
  regroupedFrom: optional(Schema.Array(Text)),
  /** On the calls that a fork gave to its own model. The request and response are still as the agent saw them. */
  by: optional(Rerouted),
})
export type Served = typeof Served.Type

const request = {
  method: Text,
  /** The name of the upstream, as in the manifest's `routes`. */
  route: Text,
  path: Text,
  bytes: Count,
  /** A call that the agent makes for itself. A replay neither expects nor waits for it. */
  housekeeping: optional(Flag),
  /** It was one message on a WebSocket. Each message of its response is stored as a server-sent event. */
  websocket: optional(Flag),
  served: optional(Served),
  wire: RequestWire,
}

export const Ending = Schema.Literals(["complete", "client-closed", "upstream-failed"])
export type Ending = typeof Ending.Type

const response = {
  status: Int,
  ending: Ending,
  durationMs: Count,
  error: optional(ModelError),
  /** The response did not wait for its request's snapshot, which therefore proves nothing. */
  snapshotLate: optional(Flag),
  /** Absent when a replay served it, because the parent run holds it. */
  wire: optional(ResponseWire),
}

export const EVENT_DATA = {
  "run.start": Struct({ command: Schema.Array(Text), cwd: Text }),
  "run.input": Struct({ text: Text, base64: optional(Flag) }),
  "run.state": Struct({ state: Schema.Record(Text, Schema.Unknown) }),
  "run.output": Struct({ event: OutputEvent }),
  "run.end": Struct({ exitCode: Int, signal: optional(Text), durationMs: Count }),
  "model.request": Struct({
    ...request,
    dialect: Text,
    model: Text,
    stream: Flag,
    /** The id of the first request of this conversation. */
    conversation: Text,
    /** The id of the request whose response is the last assistant turn here. */
    continues: optional(Text),
    messageCount: Count,
    /** The messages after that turn. Their tool results are `tool.result` events. */
    added: Schema.Array(Message),
    /** Earlier messages that the agent has rewritten or inserted since. */
    revised: optional(Schema.Array(Message)),
    /** Each of these three is absent when it is as in the request that this one continues. */
    system: optional(Schema.Array(Text)),
    tools: optional(Schema.Array(Tool)),
    params: optional(Schema.Record(Text, Schema.Unknown)),
  }),
  "model.response": Struct({
    ...response,
    responseId: optional(Text),
    model: optional(Text),
    /** Its tool calls are `tool.call` events. */
    content: Schema.Array(Content),
    stop: optional(StopReason),
    usage: optional(Usage),
  }),
  "tool.call": Struct(toolCallFields),
  "tool.result": Struct({ ...toolResultFields, name: optional(Text) }),
  /** `retrieval` names the kind of an embeddings or rerank call, and `inputs` counts what it sent. */
  "http.request": Struct({ ...request, retrieval: optional(Text), inputs: optional(Count) }),
  "http.response": Struct(response),
  "shell.command": Struct({ command: Text, cwd: Text }),
  "shell.result": Struct({
    /** Null when the shell was killed before it could report one. */
    exitCode: Schema.NullOr(Int),
    durationMs: Count,
    /** Both streams, when the agent gave them one descriptor. Absent on a terminal. */
    stdout: optional(Text),
    stderr: optional(Text),
    truncated: optional(Flag),
    /** The agent ended it with a signal. */
    interrupted: optional(Flag),
    /** The folder in which it ended, for an agent that asks. */
    endCwd: optional(Text),
    /** Of the first git commit that it made: seconds since 1970, and a time zone. */
    commitDate: optional(Text.check(Schema.isPattern(/^\d+ [+-]\d{4}$/))),
    /** The command started the agent, and is not something that the agent did. */
    launcher: optional(Flag),
  }),
  "fs.snapshot": Struct({
    reason: Schema.Literals(["start", "request", "command", "change", "end"]),
    tree: ObjectId,
    changed: Count,
    /** Modification times, in milliseconds since 1970, of what was touched or deleted since the last snapshot. */
    mtimes: optional(Schema.Record(Text, Schema.Finite)),
  }),
  "fs.change": Struct({
    path: Text,
    status: Schema.Literals(["added", "modified", "deleted"]),
    /** The snapshot that lacks the file left it out, so the file itself need not have been added or deleted. */
    leftOut: optional(Schema.Boolean),
    before: optional(ObjectId),
    after: optional(ObjectId),
    /** Lines. These three are absent for a binary file, or a change too large to compare. */
    added: optional(Count),
    removed: optional(Count),
    diff: optional(Text),
  }),
  ...LAYER_EVENT_DATA,
  ...FORK_EVENT_DATA,
  /** Something that a replay had to do, or could not. */
  "replay.note": Struct({
    kind: Schema.Literals(["rebound", "unbound", "order-timeout", "blocked", "not-run"]),
    message: Text,
  }),
  /** Something that the trace should hold and does not. `lost` makes the run incomplete. */
  gap: Struct({ reason: Text, message: Text, lost: optional(Flag), paths: optional(Schema.Array(Text)) }),
}

export type EventType = keyof typeof EVENT_DATA
export type EventData<Type extends EventType> = (typeof EVENT_DATA)[Type]["Type"]

export const BlobRef = Struct({ blob: Sha256, bytes: Count })
export type BlobRef = typeof BlobRef.Type

const reported = {
  id: Text,
  /** A Lamport clock that never falls behind the microseconds since the run began. */
  clock: Count,
  time: Text,
  layer: Text,
  type: Text,
  causes: optional(Schema.Array(Text)),
  data: Schema.Record(Text, Schema.Unknown),
}

/** An event as a layer reports it. */
export const ReportedEvent = Struct(reported)
export type ReportedEvent = typeof ReportedEvent.Type

/** One line of events.jsonl. The fields named in `spilled` have moved from `data` to blobs. */
export const StoredEvent = Struct({ seq: Count, ...reported, spilled: optional(Schema.Record(Text, BlobRef)) })
export type StoredEvent = typeof StoredEvent.Type

/** An event of any type, a plugin layer's too, with its spilled fields back in `data`. */
export type TraceEvent = Omit<StoredEvent, "spilled">

export type EventOf<Type extends EventType> = Type extends EventType
  ? Omit<TraceEvent, "type" | "data"> & { readonly type: Type; readonly data: EventData<Type> }
  : never

export const isEvent = <Type extends EventType>(event: TraceEvent, ...types: Type[]): event is EventOf<Type> =>
  types.includes(event.type as Type)

export const eventsOf = <Type extends EventType>(events: readonly TraceEvent[], ...types: Type[]): EventOf<Type>[] =>
  events.filter((event) => isEvent(event, ...types))

export const lastSeq = (events: readonly TraceEvent[]): number =>
  events.reduce((most, { seq }) => Math.max(most, seq), 0)
