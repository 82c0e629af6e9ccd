// The flags that `fork`, `replay --from` and `compare` share.
import { readFileSync } from "node:fs"
import * as Flag from "effect/cli/Flag"
import { messageOf, misuse } from "../../spec/errors.ts"
import { optional, toggle } from "./command.ts"

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, "": 1000, s: 1000, m: 60_000, h: 3_600_000 }

export const textFlag = (name: string, metavar: string, description: string): Flag.Flag<string | undefined> =>
  optional(Flag.String(name).pipe(Flag.withMetavar(metavar)), description)

export const countFlag = (name: string, description: string, metavar = "N"): Flag.Flag<number | undefined> =>
  optional(Flag.Int(name).pipe(Flag.withMetavar(metavar)), description)

/** Takes `a,b`, and the flag given twice. */
export const listFlag = (name: string, description: string): Flag.Flag<string[] | undefined> =>
  Flag.String(name).pipe(
    Flag.withMetavar("A,B"),
    Flag.withDescription(description),
    Flag.atLeast(0),
    Flag.map((lists) =>
      lists.length > 0
        ? lists.flatMap((list) => list.split(",").map((item) => item.trim())).filter(Boolean)
        : undefined,
    ),
  )

export const forkFlags = {
  from: countFlag("from", "Go live at this event, or at the nearest checkpoint before it", "SEQ"),
  verify: textFlag("verify", "COMMAND", "Run this in the fork's workspace at the end; exit 0 is a pass"),
  say: textFlag("say", "TEXT", "Add a user message at the cursor"),
  systemAppend: textFlag("system-append", "TEXT", "Add an instruction to the system prompt from the cursor on"),
  toolResults: Flag.String("tool-result").pipe(
    Flag.withMetavar("SEQ=FILE"),
    Flag.withDescription("Show the model this file in place of that tool result"),
    Flag.atLeast(0),
  ),
  maxCost: optional(Flag.Finite("max-cost").pipe(Flag.withMetavar("USD")), "Stop a fork that has spent this much"),
  maxTurns: countFlag("max-turns", "Stop a fork after this many live turns"),
  timeout: textFlag("timeout", "TIME", "Stop a fork, or its --verify, after this long: 90, 90s, 10m or 1h"),
}

export function durationMs(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)?$/i.exec(text.trim()) ?? []
  if (!amount) throw misuse(`--timeout takes a time such as 90s, 10m or 1h, and not "${text}".`)
  return Math.round(Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0))
}

function readToolResult(pair: string): [seq: string, text: string] {
  const [, seq, file] = /^(\d+)=(.+)$/.exec(pair) ?? []
  if (!seq || !file) throw misuse(`--tool-result takes SEQ=FILE, as in 12=passing.txt, and not "${pair}".`)
  try {
    return [seq, new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file))]
  } catch (cause) {
    throw misuse(`Cannot read ${file} as UTF-8 text: ${messageOf(cause)}`)
  }
}

/** Turns the flags that name files and times into the API's options. */
export function withForkOptions<Flags extends { toolResults: readonly string[]; timeout?: string }>({
  toolResults,
  timeout,
  ...rest
}: Flags): Omit<Flags, "toolResults" | "timeout"> & { toolResults: Record<number, string>; timeoutMs?: number } {
  return {
    ...rest,
    toolResults: Object.fromEntries(toolResults.map(readToolResult)),
    timeoutMs: timeout === undefined ? undefined : durationMs(timeout),
  }
}

/** For one fork, and not for a comparison. */
export const singleForkFlags = {
  model: textFlag("model", "ID", "The model from the cursor on (default: the recorded one)"),
  ...forkFlags,
  interactive: toggle("interactive", "Hand you the agent's terminal at the cursor"),
}

const isGiven = (value: unknown): boolean =>
  value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0)

export const asksForFork = (flags: object): boolean => Object.values(flags).some(isGiven)

/** Takes the flags of a replay, under their names in camel case. */
export function refuseInFork(flags: object): void {
  const [name] = Object.entries(flags).find(([, value]) => isGiven(value)) ?? []
  if (name)
    throw misuse(`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} does not apply to a fork.`)
}
