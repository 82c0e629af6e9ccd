// Picks the events of a run by kind, failure, path or text.
import { isEvent, type TraceEvent } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { blamesOf } from "./blame.ts"
import { linksOf } from "./links.ts"
import { callReach, lineReach, mentions, REACH } from "./reach.ts"
import { commandRunsOf } from "./tests.ts"
import { textsIn } from "./texts.ts"
import { describerOf, type TimelineRow } from "./timeline.ts"
import { joined } from "./wording.ts"

/** An event must pass all that are given. */
export interface Filters {
  /** As in the KIND column, in any case. */
  readonly kinds?: readonly string[]
  readonly failures?: boolean
  /** A file or folder: its changes, what made them, and the calls and commands that name it. */
  readonly path?: string
  /** Found anywhere in an event's payload, in any case. */
  readonly text?: string
}

export const isFiltering = ({ kinds = [], failures, path, text }: Filters): boolean =>
  kinds.length > 0 || failures === true || path !== undefined || text !== undefined

export const isWithin = (path: string, folder: string): boolean =>
  folder === "" || path === folder || path.startsWith(`${folder}/`)

function eventsAbout(run: Run, path: string): Set<TraceEvent | undefined> {
  const changes = blamesOf(run).filter(({ change }) => isWithin(change.data.path, path))
  return new Set([
    ...changes.flatMap(({ change, suspects }) => [change, suspects[0]?.event, suspects[0]?.call]),
    ...linksOf(run.events).commands.flatMap(({ command, result }) =>
      mentions(command.data.command, path) ? [command, result] : [],
    ),
    ...run.events.filter(
      (event) => isEvent(event, "tool.call") && textsIn(event.data.input).some((text) => mentions(text, path)),
    ),
  ])
}

/** Not the raw bytes, where every request would repeat all that came before it. */
const payloadTexts = ({ data }: TraceEvent): string[] =>
  Object.keys(data).flatMap((field) => (field === "wire" || field === "tools" ? [] : textsIn(data[field])))

/** Gives the row of an event that passes. `path` is relative to the project. */
export function filterOf(
  run: Run,
  { kinds = [], failures, path, text }: Filters,
): (event: TraceEvent) => TimelineRow | undefined {
  const describe = describerOf(run)
  const about = path === undefined ? undefined : eventsAbout(run, path)
  const failedRuns = new Set(
    failures ? commandRunsOf(run.events).flatMap(({ end, failed }) => (failed ? end : [])) : [],
  )
  const [wanted, needle] = [kinds.map((kind) => kind.toUpperCase()), text?.toLowerCase()]
  return (event) => {
    if (about && !about.has(event)) return undefined
    const row = describe(event)
    if (wanted.length > 0 && !wanted.includes(row.kind)) return undefined
    if (failures && !row.failed && !failedRuns.has(event)) return undefined
    const texts = needle === undefined ? [] : [row.what, row.detail, ...payloadTexts(event)]
    return needle === undefined || texts.some((found) => found.toLowerCase().includes(needle)) ? row : undefined
  }
}

/** The calls and commands that name a file, or its folder, in a way that could change it. */
export function stepsNaming(run: Run, path: string): { seq: number; text: string }[] {
  const { commandsOfCall, commandOf } = linksOf(run.events)
  const describe = describerOf(run)
  const target = { root: run.manifest.place.root, path, isDeleted: false }
  const reachOf = (event: TraceEvent): number => {
    if (isEvent(event, "tool.call")) return callReach(event, target, commandsOfCall.has(event.id))
    return isEvent(event, "shell.command") && commandOf.has(event.id)
      ? lineReach(event.data.command, target)
      : REACH.none
  }
  return run.events
    .filter((event) => reachOf(event) > REACH.possible)
    .map((event) => ({
      seq: event.seq,
      text: joined(isEvent(event, "tool.call") && event.data.name, describe(event).detail),
    }))
}
