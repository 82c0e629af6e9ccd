// What an adapter's normaliser read in the output of an agent whose traffic cannot be read.
import { eventsOf, type TraceEvent } from "../../spec/events.ts"
import type { OutputEvent } from "../../spec/output-events.ts"

export const OUTPUT_ONLY = "orca cannot read this agent's model traffic, so the run can be read but not replayed."

export const outputEventsOf = <Type extends OutputEvent["type"]>(
  events: readonly TraceEvent[],
  type: Type,
): (OutputEvent & { type: Type })[] =>
  eventsOf(events, "run.output")
    .map(({ data }) => data.event)
    .filter((event): event is OutputEvent & { type: Type } => event.type === type)

/** As a row of the timeline. */
export function describeOutput(event: OutputEvent): [kind: string, what: string, detail: string, failed?: boolean] {
  switch (event.type) {
    case "session":
      return ["RUN", "session", [event.sessionId, event.model].filter(Boolean).join(" on ")]
    case "assistant.text":
      return ["MODEL", "says", event.text]
    case "assistant.reasoning":
      return ["MODEL", "thinks", event.text]
    case "tool.started":
      return ["TOOL", `call ${event.name}`, JSON.stringify(event.input ?? {})]
    case "tool.completed":
      return ["TOOL", `result ${event.name}`, event.output, event.isError]
    case "usage":
      return ["MODEL", "usage", `${event.usage.input} tokens in, ${event.usage.output} out`]
    case "error":
      return ["MODEL", "error", event.message, true]
  }
}
