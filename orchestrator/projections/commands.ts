// Joins shell commands with their results, and infers which tool call ran each.
import { type EventData, type EventOf, eventsOf, type TraceEvent } from "../../spec/events.ts"
import { asArray, asObject, asString, perObject } from "../../spec/json.ts"
import { textOf } from "../../spec/parts.ts"
import { causeOf, exchangesOf } from "./exchanges.ts"

export interface ShellCommand {
  readonly command: EventOf<"shell.command">
  readonly result?: EventOf<"shell.result">
  /** Inferred: the open tool call whose command line this one holds. */
  readonly call?: EventOf<"tool.call">
}

const SHELL_TOOL = /bash|shell|exec|terminal|command|^(run|sh)$/i

/** Codex calls its tools from JavaScript, so its commands are string literals in a script. */
const SCRIPTED_COMMAND = /\b(?:cmd|command)["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\])*)\1/gs
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" }

/** How many answered calls may still start a command, as one that is sent to the background does. */
const LATE_STARTERS = 8

type Call = { readonly data: Pick<EventData<"tool.call">, "name" | "input"> }

function commandLinesOf({ data }: Call): string[] {
  if (!SHELL_TOOL.test(data.name) || data.name.startsWith("mcp__")) return []
  const { command, cmd } = asObject(data.input)
  const scripted = [...(asString(data.input) ?? "").matchAll(SCRIPTED_COMMAND)].map(([, , literal = ""]) =>
    literal.replace(/\\(.)/gs, (_, char: string) => ESCAPES[char] ?? char),
  )
  const given = asString(command) ?? asString(cmd) ?? asString(asArray(command).at(-1)) ?? ""
  return [given, ...scripted].map((line) => line.trim()).filter(Boolean)
}

/** The command line that a tool call asks for, if it asks for one. Several are joined by line ends. */
export const commandLineOf = (call: Call): string | undefined => commandLinesOf(call).join("\n") || undefined

interface Asked {
  readonly call: EventOf<"tool.call">
  readonly line: string
  /** Clocks. A tool can start before its response has ended, so a call is open from its request on. */
  readonly from: number
  readonly until: number
}

function askedCommands(events: readonly TraceEvent[]): Asked[] {
  const answeredAt = new Map(
    eventsOf(events, "tool.result")
      .reverse()
      .map((result) => [causeOf(result), result.clock]),
  )
  return exchangesOf(events).flatMap(({ request, calls }) =>
    calls.flatMap((call) =>
      commandLinesOf(call).map((line) => ({
        call,
        line,
        from: request.clock,
        until: answeredAt.get(call.id) ?? Infinity,
      })),
    ),
  )
}

/** What the agent ran, in order. The shell that launched the agent is not among them. */
export const commandsOf = perObject((events: readonly TraceEvent[]): readonly ShellCommand[] => {
  const results = new Map(eventsOf(events, "shell.result").map((result) => [causeOf(result), result]))
  const commands = eventsOf(events, "shell.command").filter(({ id }) => !results.get(id)?.data.launcher)
  const coming = commands.length > 0 ? askedCommands(events).reverse() : []
  let unclaimed: Asked[] = []
  return commands.map((command) => {
    while ((coming.at(-1)?.from ?? Infinity) < command.clock) unclaimed.push(coming.pop() as Asked)
    const open = unclaimed.filter(({ until }) => until > command.clock)
    const answered = unclaimed.filter(({ until }) => until <= command.clock).slice(-LATE_STARTERS)
    const ran = command.data.command.trim()
    const asked =
      open.find(({ line }) => line === ran) ??
      answered.findLast(({ line }) => line === ran) ??
      open.filter(({ line }) => ran.includes(line)).sort((a, b) => b.line.length - a.line.length)[0]
    unclaimed = [...answered, ...open].filter((other) => other !== asked)
    return { command, result: results.get(command.id), call: asked?.call }
  })
})

/** Tool calls that ran a command which the shell layer never saw. One that the agent refused to run does not count. */
export function unseenCommands(events: readonly TraceEvent[]): EventOf<"tool.call">[] {
  const seen = new Set(commandsOf(events).map((shell) => shell.call))
  const results = new Map(eventsOf(events, "tool.result").map((result) => [causeOf(result), result]))
  return eventsOf(events, "tool.call").filter((call) => {
    const result = results.get(call.id)?.data
    if (!result || seen.has(call) || !commandLineOf(call)) return false
    const text = textOf(result.content)
    // Codex does not mark a refusal as an error.
    return result.isError ? /exit code/i.test(text) : !/^aborted by user|rejected by user/.test(text)
  })
}
