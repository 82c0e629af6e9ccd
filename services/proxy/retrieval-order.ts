import type { Milestone, Tape } from "../../spec/tape.ts"
import { Gate } from "./gate.ts"

/**
 * A pipeline that builds its index as the answers come in needs them in their recorded order. That order is given up
 * without a word at the first sign that the batches are others this time, which is no fault.
 */
export function retrievalGate(tape: Tape): Gate {
  const entries = tape.isUnordered ? [] : tape.retrieval
  const milestones = entries.map((_, entry): Milestone => ({ kind: "response", at: 0, entry }))
  const gate: Gate = new Gate({ ...tape, entries, milestones }, 0, () => gate.open())
  return gate
}
