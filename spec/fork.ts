// What a fork adds to the trace format.
import * as Schema from "effect/Schema"
import { Boolean as Flag, Int, optional, Struct, String as Text } from "effect/Schema"

/** The APIs in which a fork can call a model. */
export const WireDialect = Schema.Literals(["anthropic", "chat", "responses", "gemini"])
export type WireDialect = typeof WireDialect.Type

const Rate = Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))

/** US dollars per million tokens. Cached tokens cost as much as `input` unless they have a rate of their own. */
export const Rates = Struct({ input: Rate, output: Rate, cacheRead: optional(Rate), cacheWrite: optional(Rate) })
export type Rates = typeof Rates.Type

/** The manifest's `fork`. Its cursor is the manifest's `parent.seq`. */
export const ForkInfo = Struct({
  /** As the user named it. */
  model: Text,
  /** What a plugin's provider asked for the model. Null when it did not know. */
  price: optional(Schema.NullOr(Rates)),
  /** The comparison that made it, and which of its forks this is. */
  comparison: optional(Struct({ id: Text, job: Int })),
})
export type ForkInfo = typeof ForkInfo.Type

/** Where a live call went in place of where the agent sent it, and what it lost on the way. */
export const Rerouted = Struct({
  model: Text,
  dialect: Text,
  origin: Text,
  /** It was for the fork's model, and not a call that the agent makes on the side. */
  isMain: Flag,
  dropped: optional(Schema.Array(Text)),
})
export type Rerouted = typeof Rerouted.Type

const edit = {
  text: Text,
  /** The turn at which it was made, counted from 1. A fork of this run at that turn or a later one keeps it. */
  turn: Int,
}

/** A change that the model sees in every live request, and that the agent knows nothing of. */
export const ForkEdit = Schema.Union([
  /** A user message, after the first `at` messages of the conversation that this request of the parent run began. */
  Struct({ kind: Schema.Literal("say"), ...edit, conversation: Text, at: Int }),
  Struct({ kind: Schema.Literal("system-append"), ...edit }),
  Struct({ kind: Schema.Literal("tool-result"), ...edit, callId: Text }),
])
export type ForkEdit = typeof ForkEdit.Type

/** `prefix`: the agent left the recording before the cursor. `provider`: the model's calls kept failing. */
export const ForkStop = Schema.Literals(["max-turns", "max-cost", "timeout", "prefix", "workspace", "provider"])
export type ForkStop = typeof ForkStop.Type

export const FORK_EVENT_DATA = {
  /** The cursor. `reset` lists the files that differed from the checkpoint and were set to it. */
  "fork.live": Struct({ model: Text, edits: Schema.Array(ForkEdit), reset: Schema.Array(Text) }),
  /** What a response held that the agent's dialect has no place for. */
  "fork.dropped": Struct({ dropped: Schema.Array(Text) }),
  /** orca ended the agent. */
  "fork.stop": Struct({ reason: ForkStop, message: Text }),
  /** The user's check, run in the workspace after the last snapshot. `output` is the end of both streams. */
  "fork.verify": Struct({ command: Text, exitCode: Int, durationMs: Int, output: Text, timedOut: optional(Flag) }),
}
