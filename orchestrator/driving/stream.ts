// Tells a caller what the agent does, while it does it.
import type { Usage } from "../../spec/conversation.ts"
import type { TraceEvent } from "../../spec/events.ts"
import type { Adapter } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { summarise } from "../projections/summary.ts"
import { followRun } from "../store/follow.ts"
import { type Activity, ActivityReader } from "./activity.ts"
import { sessionOf } from "./session-id.ts"

export interface SessionStart {
  readonly type: "session.start"
  readonly runId: string
  readonly agent: string
  /** The run whose session this one continues. */
  readonly resumes: string | null
  readonly replayable: boolean
}

export interface TurnResult {
  readonly type: "turn.result"
  readonly runId: string
  readonly status: "completed" | "failed" | "cancelled"
  /** Null when it was cancelled. */
  readonly exitCode: number | null
  /** The last thing that the agent said. */
  readonly text: string
  readonly usage: Required<Usage>
  readonly durationMs: number
  /** The agent's own id for the session. */
  readonly sessionId: string | null
  readonly warnings: readonly string[]
}

/** The first is always `session.start`, and the last `turn.result`. */
export type AgentEvent = SessionStart | Activity | { readonly type: "error"; readonly message: string } | TurnResult

const UNANSWERED = "The agent ended with no result for a tool call, which may have been refused."

export class EventStream {
  readonly #reader: ActivityReader
  readonly #ended = new AbortController()
  #following?: Promise<void>
  #startedAt = 0
  #nextSeq = 0
  #openCalls = 0
  #lastText = ""
  /** The agent's last word with its model was an error. Some agents exit with 0 after one. */
  #hasFailed = false

  constructor(
    private readonly adapter: Adapter,
    private readonly emit: (event: AgentEvent) => void,
  ) {
    this.#reader = new ActivityReader(adapter.driving)
  }

  start(dir: string, session: Pick<SessionStart, "runId" | "resumes">): void {
    this.#startedAt = performance.now()
    this.emit({
      type: "session.start",
      agent: this.adapter.id,
      ...session,
      replayable: this.adapter.capture !== "output",
    })
    // What this misses, `end` makes up for.
    this.#following = this.#follow(dir).catch(() => {})
  }

  /** `exitCode` is absent when the agent was cancelled. */
  async end(run: Run, exitCode?: number): Promise<void> {
    if (!this.#following) return
    this.#ended.abort()
    await this.#following
    this.#take(run.events.toSorted((a, b) => a.seq - b.seq))
    const { tokens, warnings } = summarise(run)
    if (exitCode && !this.#hasFailed) this.emit({ type: "error", message: `The agent exited with ${exitCode}.` })
    this.emit({
      type: "turn.result",
      runId: run.manifest.id,
      status: exitCode === undefined ? "cancelled" : exitCode || this.#hasFailed ? "failed" : "completed",
      exitCode: exitCode ?? null,
      text: this.#lastText,
      usage: tokens,
      durationMs: Math.round(performance.now() - this.#startedAt),
      sessionId: sessionOf(run, this.adapter) ?? null,
      warnings: this.#openCalls > 0 ? [...warnings, UNANSWERED] : warnings,
    })
  }

  async #follow(dir: string): Promise<void> {
    for await (const { fresh } of followRun(dir, this.#ended.signal)) this.#take(fresh)
  }

  #take(events: readonly TraceEvent[]): void {
    for (const event of events.filter(({ seq }) => seq >= this.#nextSeq)) {
      this.#nextSeq = event.seq + 1
      for (const activity of this.#reader.read(event)) {
        if (activity.conversation === 0) this.#hasFailed = activity.type === "error"
        if (activity.conversation === 0 && activity.type === "assistant.text") this.#lastText = activity.text
        if (activity.type === "tool.started") this.#openCalls++
        if (activity.type === "tool.completed") this.#openCalls--
        this.emit(activity)
      }
    }
  }
}
