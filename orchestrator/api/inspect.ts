// The ways to read one run.
import { misuse } from "../../spec/errors.ts"
import { isEvent, type TraceEvent } from "../../spec/events.ts"
import { RequestBodies } from "../../spec/wire/bodies.ts"
import { type Checkpoint, checkpointsOf } from "../projections/snapshots.ts"
import type { Project } from "../store/project.ts"
import { openRun } from "../store/runs.ts"

export interface EventsOptions {
  /** Whole types such as `tool.call`, or families such as `tool`. The default is all. */
  readonly types?: readonly string[]
}

export function eventAt(events: readonly TraceEvent[], seq: number): TraceEvent {
  const found = events.find((candidate) => candidate.seq === seq)
  if (!found) throw misuse(`This run has no event ${seq}. Its events are numbered 0 to ${events.length - 1}.`)
  return found
}

/** One event in full. A request's body is put back together. */
export function event(project: Project, name: string | undefined, seq: number): TraceEvent {
  const { events } = openRun(project, name)
  const found = eventAt(events, seq)
  if (!isEvent(found, "model.request", "http.request")) return found
  return {
    ...found,
    data: { ...found.data, wire: { ...found.data.wire, body: new RequestBodies(events).text(found) } },
  }
}

export function events(project: Project, name: string | undefined, { types = [] }: EventsOptions): TraceEvent[] {
  const wanted = types.map((type) => type.toLowerCase().replace(/\.?\*?$/, ""))
  return openRun(project, name)
    .events.filter(
      ({ type }) => wanted.length === 0 || wanted.some((prefix) => type === prefix || type.startsWith(`${prefix}.`)),
    )
    .sort((a, b) => a.seq - b.seq)
}

export const checkpoints = (project: Project, name: string | undefined): Checkpoint[] =>
  checkpointsOf(openRun(project, name))
