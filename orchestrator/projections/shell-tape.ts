import { eventsOf, type TraceEvent } from "../../spec/events.ts"
import type { TapeCommand } from "../../spec/shell-tape.ts"
import type { Asking } from "./askings.ts"
import { causeOf } from "./exchanges.ts"

/** A run's commands for the shim. Only those that it is to answer need their output. */
export function tapeCommands(
  events: readonly TraceEvent[],
  answers: boolean,
  stopSeq = Infinity,
  askings: readonly Asking[] = [],
): TapeCommand[] {
  const interrupted = new Set(askings.flatMap(({ fate, commands }) => (fate === "cut-short" ? commands : [])))
  const results = new Map(eventsOf(events, "shell.result").map((result) => [causeOf(result), result]))
  const trees = new Map(eventsOf(events, "fs.snapshot").map((snapshot) => [causeOf(snapshot), snapshot.data.tree]))
  return eventsOf(events, "shell.command").map(({ id, seq, data: { command } }) => {
    const result = results.get(id)
    const { launcher, commitDate } = result?.data ?? {}
    const known = { id, command, launcher, commitDate, isPastStop: seq > stopSeq && !launcher }
    if (interrupted.has(id)) return known
    return answers && result ? { ...result.data, ...known, tree: trees.get(result.id) } : known
  })
}
