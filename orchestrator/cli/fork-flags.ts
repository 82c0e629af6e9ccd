// The flags that `fork`, `replay --from` and `compare` share.
import { readFileSync } from "node:fs"
import * as Flag from "effect/cli/Flag"
import { messageOf, misuse } from "../../spec/errors.ts"
import { timeIn } from "./amounts.ts"
import { intFlag, optional, repeatedFlag, textFlag, toggle } from "./flags.ts"

export const forkFlags = {
  from: intFlag("from", "SEQ", "Go live at this event, or at the nearest checkpoint before it"),
  verify: textFlag("verify", "COMMAND", "Run this in the fork's workspace at the end; exit 0 is a pass"),
  say: textFlag("say", "TEXT", "Add a user message where the fork goes live"),
  systemAppend: textFlag("system-append", "TEXT", "Add an instruction to the live model's system prompt"),
  toolResults: repeatedFlag("tool-result", "SEQ=FILE", "Show the model this file in place of that tool result"),
  maxCost: optional(Flag.Finite("max-cost").pipe(Flag.withMetavar("USD")), "Stop a fork that has spent this much"),
  maxTurns: intFlag("max-turns", "N", "Stop a fork after this many live turns"),
  timeout: textFlag("timeout", "TIME", "Stop a fork, or its --verify, after this long: 90, 90s, 10m or 1h"),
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
    timeoutMs: timeIn(timeout),
  }
}

/** For one fork, and not for a comparison. */
export const singleForkFlags = {
  model: textFlag("model", "ID", "Go live on this model (default: the recorded one)"),
  ...forkFlags,
  interactive: toggle("interactive", "Hand you the agent's terminal when the fork goes live"),
}

const isGiven = (value: unknown): boolean =>
  value !== undefined && value !== false && !(Array.isArray(value) && value.length === 0)

const firstGiven = (flags: object): string | undefined =>
  Object.entries(flags)
    .find(([, value]) => isGiven(value))?.[0]
    .replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)

/** A check or a limit says nothing of going live, so by itself it must not make a free replay call a model. */
export function asksForFork(flags: Readonly<Record<keyof typeof singleForkFlags, unknown>>): boolean {
  const { verify, timeout, maxCost, maxTurns, ...steering } = flags
  if (firstGiven(steering)) return true
  const stray = firstGiven({ verify, timeout, maxCost, maxTurns })
  if (stray)
    throw misuse(`--${stray} is for a fork, which calls a live model. Add --from or --model, or use orca fork.`)
  return false
}

/** Takes the flags of a replay, under their names in camel case. */
export function refuseInFork(flags: object): void {
  const name = firstGiven(flags)
  if (name) throw misuse(`--${name} does not apply to a fork.`)
}
