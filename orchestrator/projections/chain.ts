// The parts of the causal graph that lead to one event.
import { groupBy } from "../../spec/collections.ts"
import type { Edge } from "./graph.ts"

/** The edges by which a turn follows from the one before it. */
const carriesOn = ({ rule }: Edge): boolean => rule === "result-sent" || rule === "continues"

function walkBack(edges: readonly Edge[], seq: number, follow: (causes: readonly Edge[]) => readonly Edge[]): Edge[] {
  const causesOf = groupBy(edges, ({ to }) => to)
  const reached = new Set([seq])
  const kept = new Set<Edge>()
  for (const effect of reached) {
    for (const edge of follow(causesOf.get(effect) ?? [])) {
      kept.add(edge)
      reached.add(edge.from)
    }
  }
  return edges.filter((edge) => kept.has(edge))
}

/** Every edge that leads to the event, back to the first prompt. */
export const chainTo = (edges: readonly Edge[], seq: number): Edge[] => walkBack(edges, seq, (causes) => causes)

/** The same, less the turns that only carried the conversation on. */
export const nearCauses = (edges: readonly Edge[], seq: number): Edge[] =>
  walkBack(edges, seq, (causes) => causes.filter((edge) => edge.to === seq || !carriesOn(edge)))

/** Of one event's causes, the latest inferred one, such as an edit, or else the latest. */
export const mainCause = (causes: readonly Edge[]): Edge | undefined =>
  causes.findLast(({ kind }) => kind === "inferred") ?? causes.at(-1)

/** One line of near causes, first to last. */
export function pathTo(edges: readonly Edge[], seq: number): Edge[] {
  const causesOf = groupBy(nearCauses(edges, seq), ({ to }) => to)
  const path = new Set<Edge>()
  for (let causes = causesOf.get(seq); causes; ) {
    const edge = mainCause(causes)
    if (!edge || path.has(edge)) break
    path.add(edge)
    causes = causesOf.get(edge.from)
  }
  return [...path].reverse()
}
