// Joins shell commands with their results, and infers which tool call ran each.
import { type EventOf, eventsOf, isEvent, type TraceEvent } from "../../spec/events.ts"
import { asArray, asObject, asString } from "../../spec/json.ts"
import { textOf } from "../../spec/parts.ts"
import { causeOf } from "./exchanges.ts"

export interface ShellCommand {
  readonly command: EventOf<"shell.command">
  readonly result?: EventOf<"shell.result">
  /** Inferred: the open tool call whose command line this one holds. */
  call?: EventOf<"tool.call">
}

const SHELL_TOOL = /bash|shell|exec|terminal|command|^(run|sh)$/i

/** The command line that a tool call asks for, if it asks for one. */
export function commandLineOf({ data }: EventOf<"tool.call">): string | undefined {
  if (!SHELL_TOOL.test(data.name) || data.name.startsWith("mcp__")) return undefined
  const { command, cmd } = asObject(data.input)
  return (asString(command) ?? asString(cmd) ?? asString(asArray(command).at(-1)))?.trim() || undefined
}

/** What the agent ran, in order. The shell that launched the agent is not among them. */
export function commandsOf(events: readonly TraceEvent[]): ShellCommand[] {
  const results = new Map(eventsOf(events, "shell.result").map((result) => [causeOf(result), result]))
  const commands: ShellCommand[] = []
  // A tool can start before its response has ended, so a command may come before its call as well as after it.
  let calls: { call: EventOf<"tool.call">; line: string; turnsLeft: number }[] = []
  let unclaimed: ShellCommand[] = []
  const link = (): void => {
    for (const fits of [
      (ran: string, line: string) => ran.trim() === line,
      (ran: string, line: string) => ran.includes(line),
    ]) {
      for (const shell of unclaimed.filter((candidate) => !candidate.call)) {
        const index = calls.findLastIndex(({ line }) => fits(shell.command.data.command, line))
        if (index >= 0) shell.call = calls.splice(index, 1)[0]?.call
      }
    }
    unclaimed = []
  }
  for (const event of events) {
    if (isEvent(event, "shell.command") && !results.get(event.id)?.data.launcher) {
      const shell = { command: event, result: results.get(event.id) }
      commands.push(shell)
      unclaimed.push(shell)
    } else if (isEvent(event, "tool.call")) {
      const line = commandLineOf(event)
      if (line) calls.unshift({ call: event, line, turnsLeft: 50 })
    } else if (event.type === "model.request") {
      link()
      calls = calls.filter((open) => --open.turnsLeft > 0)
    }
  }
  link()
  return commands
}

/** Tool calls that ran a command which the shell layer never saw. One that the agent refused to run does not count. */
export function unseenCommands(events: readonly TraceEvent[]): EventOf<"tool.call">[] {
  const seen = new Set(commandsOf(events).map((shell) => shell.call))
  const results = new Map(eventsOf(events, "tool.result").map((result) => [causeOf(result), result]))
  return eventsOf(events, "tool.call").filter((call) => {
    const result = results.get(call.id)?.data
    if (!result || seen.has(call) || !commandLineOf(call)) return false
    return !result.isError || /exit code/i.test(textOf(result.content))
  })
}
