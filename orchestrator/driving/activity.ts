// From trace events to what the agent did. They come from its traffic, so they are alike for every agent. No I/O here.
import { type EventOf, isEvent, type TraceEvent } from "../../spec/events.ts"
import type { AgentActivity, Content, Driving } from "../../spec/plugin.ts"
import { causeOf } from "../projections/exchanges.ts"
import { outputOf } from "../projections/texts.ts"

/** `seq` is the trace event that it came from. `conversation` is 0 for the agent, and counts up for sub-agents. */
export type Activity = AgentActivity & { readonly seq: number; readonly conversation: number }

const said = (content: readonly Content[]): AgentActivity[] =>
  content.flatMap((part) =>
    (part.type === "text" || part.type === "reasoning") && part.text.trim() !== ""
      ? [{ type: `assistant.${part.type}` as const, text: part.text }]
      : [],
  )

function answered({ data }: EventOf<"model.response">): AgentActivity[] {
  const message = data.error?.message ?? (data.status >= 400 ? `The model answered ${data.status}.` : undefined)
  return message === undefined ? said(data.content) : [...said(data.content), { type: "error", message }]
}

/** Takes each event of one run in turn. */
export class ActivityReader {
  /** By the id of a request, a response or a tool call. The agent's own calls, as for a title, have none. */
  readonly #conversations = new Map<string, string>()
  readonly #completed = new Set<string>()
  /** Given at the first answer, since a first request that failed is sent again as a new conversation. */
  readonly #numbers = new Map<string, number>()

  constructor(private readonly driving: Pick<Driving, "isAside"> = {}) {}

  read(event: TraceEvent): Activity[] {
    const conversation = isEvent(event, "model.request") ? this.#place(event) : this.#conversations.get(causeOf(event))
    if (conversation) this.#conversations.set(event.id, conversation)
    if (conversation && isEvent(event, "model.response") && event.data.status < 400 && !this.#numbers.has(conversation))
      this.#numbers.set(conversation, this.#numbers.size)
    const placed = { seq: event.seq, conversation: this.#numbers.get(conversation ?? "") ?? 0 }
    const found = conversation || isEvent(event, "run.output") ? this.#activityIn(event) : []
    return found.map((activity) => ({ ...activity, ...placed }))
  }

  #place({ id, data }: EventOf<"model.request">): string | undefined {
    if (data.housekeeping) return undefined
    if (data.conversation !== id) return this.#conversations.get(data.conversation)
    return this.driving.isAside?.(data.tools ?? []) ? undefined : id
  }

  #activityIn(event: TraceEvent): AgentActivity[] {
    if (isEvent(event, "model.response")) return answered(event)
    if (isEvent(event, "tool.call")) {
      const { callId, name, input } = event.data
      return [{ type: "tool.started", callId, name, input }]
    }
    // A request that is tried again brings its results again.
    if (isEvent(event, "tool.result") && !this.#completed.has(causeOf(event))) {
      this.#completed.add(causeOf(event))
      const { callId, name = "", content, isError = false } = event.data
      return [{ type: "tool.completed", callId, name, output: outputOf(content), isError }]
    }
    const printed = isEvent(event, "run.output") ? event.data.event : undefined
    return printed && printed.type !== "session" && printed.type !== "usage" ? [printed as AgentActivity] : []
  }
}
