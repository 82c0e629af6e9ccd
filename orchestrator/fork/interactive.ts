import { misuse } from "../../spec/errors.ts"
import type { Adapter } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"

/**
 * The recording as if it had been typed, so that there is a terminal to hand over. A headless run's prompts fit its
 * agent's terminal interface too, since the tape is matched on what was asked and not on the system prompt.
 */
export function asTypedSession(recorded: Run, { typing, title }: Adapter): Run {
  if (!typing)
    throw misuse(`orca cannot drive the terminal of ${title}, so --interactive cannot hand it over. Try --say.`)
  const { agent } = recorded.manifest
  const args = typing.isInteractive(agent.args) ? agent.args : typing.interactiveArgs?.(agent.args)
  if (!args) throw misuse(`This run of ${title} was headless, and has no terminal to hand over. Try --say.`)
  return { ...recorded, manifest: { ...recorded.manifest, agent: { ...agent, args, stdin: "terminal" } } }
}
