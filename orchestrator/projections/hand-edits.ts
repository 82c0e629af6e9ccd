// The changes that a person made to the files during a session, and when a replay has to make them again.
import { pushTo } from "../../spec/collections.ts"
import type { Run } from "../../spec/reader.ts"
import { blamesOf } from "./blame.ts"
import type { Cue } from "./cues.ts"
import type { ModelExchange } from "./exchanges.ts"

export interface HandEdit {
  readonly path: string
  /** The snapshot that first shows it. */
  readonly tree: string
}

export interface HandEdits {
  /** To make before typing a cue, or under `undefined` before leaving. */
  readonly beforeCue: ReadonlyMap<Cue | undefined, readonly HandEdit[]>
  /** Made while the agent worked: by the id of the request whose answer has to wait for them. */
  readonly duringTurn: ReadonlyMap<string, readonly HandEdit[]>
}

/**
 * Between two prompts every change counts, whoever seems to have made it: one of the agent's is already there by then.
 * Within a turn only those count that nothing of the agent's accounts for.
 */
export function handEditsOf(run: Run, turns: readonly ModelExchange[], cues: readonly Cue[]): HandEdits {
  const [beforeCue, duringTurn] = [new Map<Cue | undefined, HandEdit[]>(), new Map<string, HandEdit[]>()]
  const cueOf = new Map(cues.filter(({ joinsTurn }) => !joinsTurn).map((cue) => [cue.turn, cue]))
  const seenAt = new Map(
    run.events.filter(({ type }) => type === "fs.snapshot").map(({ causes, clock }) => [causes?.[0], clock]),
  )
  let next = 0
  const hasSeen = (turn: ModelExchange | undefined, clock: number): boolean =>
    turn !== undefined && (seenAt.get(turn.request.id) ?? turn.request.clock) < clock
  for (const { change, after, suspects } of blamesOf(run)) {
    if (!after) continue
    while (hasSeen(turns[next], after.clock)) next++
    const [last, turn] = [turns[next - 1], turns[next]]
    const edit = { path: change.data.path, tree: after.data.tree }
    if (!turn || cueOf.has(turn)) pushTo(beforeCue, turn && cueOf.get(turn), edit)
    else if (last && suspects.length === 0) pushTo(duringTurn, last.request.id, edit)
  }
  return { beforeCue, duringTurn }
}
