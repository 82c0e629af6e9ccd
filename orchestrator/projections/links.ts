// The joins that the explaining projections share, worked out once for a list of events.

import { groupBy } from "../../spec/collections.ts"
import { type EventOf, eventsOf, type TraceEvent } from "../../spec/events.ts"
import { perObject } from "../../spec/json.ts"
import { commandsOf, type ShellCommand } from "./commands.ts"
import { causeOf, type ModelExchange, turnsOf } from "./exchanges.ts"

export type ToolCall = EventOf<"tool.call">

export interface Links {
  readonly byId: ReadonlyMap<string, TraceEvent>
  /** The model exchanges, less the calls that the agent made for itself. */
  readonly turns: readonly ModelExchange[]
  /** By the id of its request, its response, one of its tool calls or one of the results that it brought. */
  readonly turnOf: ReadonlyMap<string, ModelExchange>
  readonly commands: readonly ShellCommand[]
  /** By the id of the command or of its result. */
  readonly commandOf: ReadonlyMap<string, ShellCommand>
  /** These two are by the id of the `tool.call` event. A result that was sent twice counts the first time. */
  readonly commandsOfCall: ReadonlyMap<string, readonly ShellCommand[]>
  readonly resultOfCall: ReadonlyMap<string, EventOf<"tool.result">>
}

/** Remembered for as long as the list lives, so a run that has grown needs a new list. */
export const linksOf = perObject((events: readonly TraceEvent[]): Links => {
  const turns = turnsOf(events)
  const turnOf = new Map<string, ModelExchange>()
  for (const turn of turns) {
    for (const event of [turn.request, turn.response, ...turn.calls, ...turn.results]) {
      if (event) turnOf.set(event.id, turn)
    }
  }
  const commands = commandsOf(events)
  const commandOf = new Map<string, ShellCommand>()
  for (const shell of commands) {
    commandOf.set(shell.command.id, shell)
    if (shell.result) commandOf.set(shell.result.id, shell)
  }
  const results = eventsOf(events, "tool.result").reverse()
  return {
    byId: new Map(events.map((event) => [event.id, event])),
    turns,
    turnOf,
    commands,
    commandOf,
    commandsOfCall: groupBy(commands, ({ call }) => call?.id ?? ""),
    resultOfCall: new Map(results.map((result) => [causeOf(result), result])),
  }
})
