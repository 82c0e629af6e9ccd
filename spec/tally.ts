import { isEvent, type TraceEvent } from "./events.ts"
import type { Manifest } from "./manifest.ts"
import { promptOf } from "./parts.ts"

const PROMPT_LENGTH = 200

export type Tally = Pick<Manifest, "counts" | "firstPrompt" | "exitCode" | "problem">

/** Folds an event into what the manifest says of the run, so that listing runs reads no events. */
export function tally(before: Tally, event: TraceEvent): Tally {
  const after = { ...before, counts: { ...before.counts, [event.type]: (before.counts?.[event.type] ?? 0) + 1 } }
  if (isEvent(event, "run.end")) return { ...after, exitCode: event.data.exitCode }
  if (isEvent(event, "gap") && event.data.lost) return { problem: event.data.message, ...after }
  if (isEvent(event, "model.request") && !before.firstPrompt && !event.data.housekeeping) {
    return { ...after, firstPrompt: promptOf(event.data.added).slice(0, PROMPT_LENGTH).toWellFormed() }
  }
  return after
}
