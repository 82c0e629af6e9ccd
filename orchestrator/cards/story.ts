// The chain of causes that a card tells: which event it ends at, and what is shown of each hop.
import { misuse } from "../../spec/errors.ts"
import { isEvent, type TraceEvent } from "../../spec/events.ts"
import { promptOf, textOf } from "../../spec/parts.ts"
import { readable } from "../export/readable.ts"
import type { Subject } from "../export/subject.ts"
import { pathTo } from "../projections/chain.ts"
import { edgesOf } from "../projections/graph.ts"
import { count } from "../projections/units.ts"
import { familyOf } from "../viewer/lanes.ts"
import type { Cause, Row, RunView } from "../viewer/model.ts"
import { failureOf } from "../viewer/overview.ts"
import type { Colours } from "../viewer/palette.ts"
import { causeFrom, runViewOf } from "../viewer/run-view.ts"
import type { Frame, Look } from "./frame.ts"

export interface Hop {
  readonly row: Row
  /** Its link to the hop before it. */
  readonly cause?: Cause
  /** A few lines of its diff or its output. */
  readonly excerpt: readonly string[]
}

export interface Story {
  readonly view: RunView
  readonly title: string
  readonly to: number
  readonly hops: readonly Hop[]
}

const MOST_HOPS = 8
const EXCERPT_LINES = 4
const TELLING_LINE = /^\s*(not ok|✖|✗|×|FAIL|E {3})|\b\w*Error\b|\berror(\[\w+\])?:|expected|actual|!==?|panic/i

function tellingLines(output: string): string[] {
  const lines = [
    ...new Set(
      readable(output.slice(-100_000))
        .split("\n")
        .map((line) => line.trim()),
    ),
  ].filter(Boolean)
  const telling = lines.filter((line) => TELLING_LINE.test(line))
  return telling.length > 0 ? telling.slice(0, EXCERPT_LINES) : lines.slice(-EXCERPT_LINES)
}

function excerptOf(event: TraceEvent | undefined, isLast: boolean): string[] {
  if (!event) return []
  if (isEvent(event, "fs.change")) return (event.data.diff?.match(/^[+-].*\S.*/gm) ?? []).slice(0, EXCERPT_LINES)
  if (isEvent(event, "shell.result") && isLast)
    return tellingLines(`${event.data.stdout ?? ""}\n${event.data.stderr ?? ""}`)
  return isEvent(event, "tool.result") && isLast ? tellingLines(textOf(event.data.content)) : []
}

/** With no failure, a card shows the last thing that went wrong on the way, or else the last thing that was done. */
function lastOfNote({ rows }: RunView): number | undefined {
  const last = (test: (row: Row) => unknown): Row | undefined =>
    rows.findLast((row) => !row.routine && row.cause && test(row))
  const failed = last((row) => row.failed && row.kind === "SHELL") ?? last((row) => row.failed)
  return (failed ?? last((row) => row.kind === "FILE") ?? last(() => true))?.seq
}

/** Keeps both ends of a long chain. */
function abridged(hops: readonly Hop[]): Hop[] {
  const [first, ...rest] = hops
  const left = rest.slice(0, Math.max(hops.length - MOST_HOPS, 0))
  const [next, ...tail] = rest.slice(left.length)
  if (!first || !next || left.length === 0) return [...hops]
  const inferred = [...left, next].some(({ cause }) => cause?.inferred) || undefined
  return [
    first,
    { ...next, cause: { seq: first.row.seq, why: `by way of ${count(left.length, "more step")}`, inferred } },
    ...tail,
  ]
}

export function storyOf({ run, prices }: Subject, wanted: number | undefined): Story {
  const edges = edgesOf(run)
  const view = runViewOf(run, prices, edges)
  const to = wanted ?? failureOf(run) ?? lastOfNote(view)
  if (to === undefined) throw misuse(`Nothing in ${view.id} has a cause, so there is no chain to draw.`)
  const rowAt = (seq: number): Row | undefined => view.rows.find((row) => row.seq === seq)
  const end = rowAt(to)
  if (!end) throw misuse(`This run has no event ${to}. Its events are numbered 0 to ${view.rows.length - 1}.`)
  const path = pathTo(edges, to)
  if (path.length === 0 && to === wanted && to !== failureOf(run)) {
    throw misuse(
      `Nothing in the run led to event ${to} (${end.type}). \`orca graph\` lists the events that have causes.`,
    )
  }
  const hops = [path[0]?.from ?? to, ...path.map((edge) => edge.to)].flatMap((seq, index): Hop[] => {
    const [row, edge, event] = [rowAt(seq), path[index - 1], run.events.find((candidate) => candidate.seq === seq)]
    // A request that only brings tool results has nothing of its own to show.
    const isBare = index === 0 && seq !== to && event && isEvent(event, "model.request") && !promptOf(event.data.added)
    return row && !isBare ? [{ row, cause: edge && causeFrom(edge), excerpt: excerptOf(event, seq === to) }] : []
  })
  const subject = end.kind === "SHELL" ? rowAt(end.pair ?? to)?.detail : undefined
  const fallback = end.failed && subject ? `Why “${subject}” failed` : `What led to event ${to}: ${end.what}`
  const title = view.notices.find(({ seq }) => seq === to)?.message.replace(/`([^`]+)`/g, "“$1”") ?? fallback
  return {
    view,
    title,
    to,
    hops: abridged(hops).map((hop, index) => (index === 0 ? { ...hop, cause: undefined } : hop)),
  }
}

export const frameOf = ({ view, title, to }: Story, flag: string, look: Look): Frame => ({
  about: [view.agent, view.models.join(", "), count(view.turns, "turn")].filter(Boolean).join("  ·  "),
  title,
  subtitle: `Prompt: ${view.title}`,
  command: ["orca", "export", view.id, "--to", String(to), flag, ...look.arguments],
  hasLegend: true,
})

export const hueOf = (family: string, colours: Colours): string => colours[family as keyof Colours] ?? colours.muted

export const colourOf = ({ kind, failed }: Row, colours: Colours): string =>
  failed ? colours.bad : hueOf(familyOf(kind), colours)
