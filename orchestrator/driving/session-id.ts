import type { Adapter } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { linksOf } from "../projections/links.ts"
import { outputEventsOf } from "../projections/output.ts"

/** The agent's own id for the session that a run held. */
export function sessionOf({ manifest, events }: Run, { driving }: Adapter): string | undefined {
  const [printed] = outputEventsOf(events, "session")
  const headers = linksOf(events).turns[0]?.request.data.wire.headers ?? {}
  return printed?.sessionId ?? driving?.sessionIn?.({ args: manifest.agent.args, headers })
}
