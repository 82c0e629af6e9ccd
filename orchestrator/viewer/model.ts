// What the page is given. Both sides import this file, so it imports nothing but types.
import type { TraceEvent } from "../../spec/events.ts"

export type Tone = "good" | "bad" | "warn" | "plain"

export interface Cause {
  readonly seq: number
  readonly why: string
  readonly inferred?: true
}

/** An event as the list and the time strip need it. The rest of it is loaded when it is opened. */
export interface Row {
  readonly seq: number
  readonly id: string
  readonly type: string
  readonly kind: string
  readonly what: string
  readonly detail: string
  /** Milliseconds since the run began. */
  readonly at: number
  /** The result of a request, call or command, and the other way round. */
  readonly pair?: number
  /** Where it has a result, when that came. */
  readonly until?: number
  /** An index into `subAgents`. */
  readonly subAgent?: number
  readonly cause?: Cause
  readonly failed?: true
  /** Left out of the list until it is asked for. */
  readonly routine?: true
  readonly checkpoint?: true
}

export interface Notice {
  readonly tone: Tone
  readonly message: string
  readonly seq?: number
  readonly diff?: string
}

export interface TurnUsage {
  /** Of the request. */
  readonly seq: number
  readonly context: number
  readonly cost: number | null
}

export interface Verdict {
  readonly label: string
  readonly tone: Tone
}

export interface RunView {
  readonly id: string
  /** What it is among the page's runs, such as "fork". */
  readonly role: string
  readonly title: string
  readonly agent: string
  readonly startedAt: string
  readonly outcome: Verdict
  readonly durationMs: number
  readonly models: readonly string[]
  readonly turns: number
  readonly toolCalls: number
  readonly filesChanged: number
  readonly tokens: { readonly input: number; readonly cached: number; readonly output: number }
  readonly cost: number | null
  /** Findings, and a replay's divergences. */
  readonly notices: readonly Notice[]
  readonly subAgents: readonly string[]
  readonly usage: readonly TurnUsage[]
  /** The event to open first. */
  readonly focus?: number
  readonly rows: readonly Row[]
}

/** One run of several that are shown side by side. */
export interface Column {
  readonly runId: string
  /** Its first event that the others do not share. Absent when it has none. */
  readonly partsAt?: number
}

export interface SideBySide {
  readonly summary: string
  readonly columns: readonly Column[]
}

export interface PageModel {
  readonly runs: readonly RunView[]
  readonly sideBySide?: SideBySide
  readonly opensSideBySide?: boolean
}

/** What a live page is sent: the run, with its rows from the first that has changed. */
export interface LiveUpdate {
  readonly run: RunView
  readonly rowsKept: number
  readonly isOver: boolean
}

export type EventDetail = Pick<TraceEvent, "seq" | "time" | "layer" | "causes" | "data">

const EVENTS_PER_CHUNK = 250

/** Events are packed in chunks, so that opening one unpacks little else. */
export const chunkOf = (seq: number): number => Math.floor(seq / EVENTS_PER_CHUNK)

export const chunkName = (runId: string, chunk: number): string => `${runId}-${chunk}`
