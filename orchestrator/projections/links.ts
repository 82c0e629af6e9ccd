// The joins that the explaining projections share, worked out once for a list of events.

import { groupBy } from "../../spec/collections.ts"
import type { Content, Message } from "../../spec/conversation.ts"
import { type EventOf, eventsOf, type TraceEvent } from "../../spec/events.ts"
import { asObject, asString, parseJson, perObject } from "../../spec/json.ts"
import { partsOfType, promptOf } from "../../spec/parts.ts"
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

/** Every text in a tool's input, however deep. */
export const textsIn = (input: unknown): string[] =>
  typeof input === "string" ? [input] : typeof input === "object" && input ? Object.values(input).flatMap(textsIn) : []

const TAGGED_BLOCK = /^<([\w-]+)>[\s\S]*<\/[\w-]+>$/

/** What a request asks, for people to read. Tagged blocks beside plain words are the agent's, even where no rule says so. */
export function promptIn(added: readonly Message[]): string {
  const plain = added.map(({ role, parts }) => ({
    role,
    parts: parts.filter((part) => part.type !== "text" || !TAGGED_BLOCK.test(part.text.trim())),
  }))
  return promptOf(plain) || promptOf(added)
}

const LINE_NUMBER = /^ *\d+[\t→]/gm
const OUTPUT_HEADER = /^(?:Chunk ID|Script \w+|Exit code:)[\s\S]{0,200}?\bOutput:\s/

/** A tool's result for people to read, without the line numbers, timings and ids that agents add. */
export const outputOf = (content: readonly Content[]): string =>
  partsOfType(content, "text")
    .map(({ text }) => {
      const wrapped = text.startsWith('{"chunk_id"') ? asString(asObject(parseJson(text)).output) : undefined
      return wrapped ?? (/^ *\d+[\t→]/.test(text) ? text.replace(LINE_NUMBER, "") : text.replace(OUTPUT_HEADER, ""))
    })
    .join("\n")
