import type { MatchRules } from "../../spec/matching/rules.ts"
import type { Run } from "../../spec/reader.ts"
import type { Milestone, Tape } from "../../spec/tape.ts"
import { tapeOf } from "../projections/tape.ts"
import type { ForkPoint } from "./cursor.ts"

/**
 * The order of the recording is kept only up to the cursor. Later entries stay, so that their requests are known
 * as the agent's right next step, and not as a departure from the prefix.
 */
export function forkTape(replayed: Tape, recorded: Run, { exchange, edits }: ForkPoint, rules: MatchRules): Tape {
  const { id, clock, data } = exchange.request
  // The recording may have ended while it waited for this very answer.
  const tape = exchange.response
    ? replayed
    : { ...replayed, ...tapeOf(recorded, { ...replayed, rules, unanswered: id }) }
  const entry = tape.entries.findIndex((candidate) => candidate.id === id)
  const at = clock / 1000
  const earlier = tape.milestones.filter((milestone) =>
    "entry" in milestone ? milestone.entry < entry : milestone.at < at,
  )
  const milestones: Milestone[] = [
    ...earlier.filter((milestone) => milestone.at < at),
    { kind: "request", at, entry },
    { kind: "response", at, entry },
    // Answers that another conversation was still waiting for.
    ...earlier.filter((milestone) => milestone.at >= at),
  ]
  const cursor = { entry, model: data.model, conversation: data.conversation, edits }
  return { ...tape, milestones, cursor }
}
