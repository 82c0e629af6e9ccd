// What a test can assert on. No I/O here.
import { eventsOf } from "../../spec/events.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { commandsOf } from "../projections/commands.ts"
import { causeOf, exchangesOf, isModelExchange } from "../projections/exchanges.ts"

export interface ToolCall {
  readonly name: string
  readonly input: unknown
  /** The text that was sent back to the model, if any was. */
  readonly result?: string
}

export interface CommandRun {
  readonly command: string
  readonly exitCode: number | null
  readonly stdout: string
  readonly stderr: string
}

export interface Outcome {
  /** The text of the model's last answer. */
  readonly reply: string
  readonly toolCalls: readonly ToolCall[]
  readonly commands: readonly CommandRun[]
}

export function outcomeOf({ events }: Run): Outcome {
  const results = new Map(eventsOf(events, "tool.result").map((result) => [causeOf(result), result.data.content]))
  const exchanges = exchangesOf(events).filter(isModelExchange)
  const last = exchanges.findLast(({ request, response }) => response && !request.data.housekeeping)
  return {
    reply: textOf(last?.response?.data.content ?? []),
    toolCalls: eventsOf(events, "tool.call").map(({ id, data: { name, input } }) => {
      const content = results.get(id)
      return { name, input, ...(content && { result: textOf(content) }) }
    }),
    commands: commandsOf(events).map(({ command, result }) => ({
      command: command.data.command,
      exitCode: result?.data.exitCode ?? null,
      stdout: result?.data.stdout ?? "",
      stderr: result?.data.stderr ?? "",
    })),
  }
}
