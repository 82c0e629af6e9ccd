import type { Typing } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { type Asking, askingsOf } from "../projections/askings.ts"
import { type Cue, cuesOf, mainTurns } from "../projections/cues.ts"
import type { ModelExchange } from "../projections/exchanges.ts"
import { type HandEdits, handEditsOf } from "../projections/hand-edits.ts"
import { linksOf } from "../projections/links.ts"

/** All that a person did in a session at a terminal. */
export interface Script {
  readonly typing: Typing
  readonly recorded: Run
  /** Every turn, sub-agents' too, and the last of the main conversation. */
  readonly turns: readonly ModelExchange[]
  readonly last?: ModelExchange
  readonly cues: readonly Cue[]
  readonly askings: readonly Asking[]
  readonly edits: HandEdits
  /** The requests whose answers wait until the typist has done what the person did meanwhile. */
  readonly held: readonly string[]
}

export function scriptOf(recorded: Run, typing: Typing): Script {
  const [main, cues] = [mainTurns(recorded), cuesOf(recorded, typing)]
  const edits = handEditsOf(recorded, main, cues)
  const joined = cues.flatMap(({ joinsTurn, after }) => (joinsTurn && after ? after.request.id : []))
  return {
    typing,
    recorded,
    turns: linksOf(recorded.events).turns,
    last: main.at(-1),
    cues,
    askings: askingsOf(recorded, typing),
    edits,
    held: [...new Set([...edits.duringTurn.keys(), ...joined])],
  }
}
