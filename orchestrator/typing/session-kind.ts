// Decides how a recording that was made at a terminal gets its prompts again.
import { promptOf } from "../../spec/parts.ts"
import type { Adapter } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import type { CallOptions } from "../api/options.ts"
import { newParts } from "../projections/cues.ts"
import { threadsOf } from "../projections/threads.ts"
import { type Script, scriptOf } from "./script.ts"

export interface TypedSession extends Pick<CallOptions, "onProgress"> {
  readonly script: Script
  /** Say yes to permission dialogs that the recording says nothing of. */
  readonly allowsAll: boolean
  /** Grows as the session goes. */
  readonly notes: string[]
}

interface Prompting {
  readonly args: readonly string[]
  readonly script?: Script
  /** For a program that reads its prompts as lines. */
  readonly lines?: string
  readonly notes: readonly string[]
}

/** The prompts of the longest conversation that was not a sub-agent's. */
function promptsOf({ events }: Run): string[] {
  const [longest] = threadsOf(events)
    .filter(({ depth }) => depth === 0)
    .sort(
      (a, b) =>
        b.turns.length - a.turns.length ||
        (b.turns[0]?.request.data.bytes ?? 0) - (a.turns[0]?.request.data.bytes ?? 0),
    )
  const answered = longest?.turns.filter(({ response }) => (response?.data.status ?? 500) < 400) ?? []
  return answered.map((turn) => promptOf([{ role: "user", parts: newParts(turn) }])).filter(Boolean)
}

export function promptingOf(recorded: Run, adapter: Adapter, args: readonly string[]): Prompting {
  if (recorded.manifest.agent.stdin !== "terminal") return { args, notes: [] }
  if (adapter.typing)
    return {
      args,
      notes: [],
      script: adapter.typing.isInteractive(args) ? scriptOf(recorded, adapter.typing) : undefined,
    }
  const prompts = promptsOf(recorded)
  const [first, ...rest] = prompts
  const headless = first === undefined ? undefined : adapter.headless?.(args, first)
  if (headless) {
    const differs = `This session was typed, and ${adapter.title} replays in its headless mode, where the system prompt and the tools may differ and no permission is asked.`
    return {
      args: headless,
      notes: [
        differs,
        ...(rest.length > 0
          ? [`That mode takes one prompt, so the last ${rest.length} of ${prompts.length} were not sent.`]
          : []),
      ],
    }
  }
  const unsent = prompts.filter((prompt) => !args.some((arg) => arg.includes(prompt)))
  if (adapter.binary || rest.length === 0 || unsent.length === 0) return { args, notes: [] }
  const notes = ["This session was recorded at a terminal, so its prompts were piped to the program, one a line."]
  return { args, lines: `${unsent.join("\n")}\n`, notes }
}
