// Works out from the wire what a person did during a session at a terminal, and at which points.
import type { Part } from "../../spec/conversation.ts"
import { textOf } from "../../spec/parts.ts"
import type { TypedRequest, Typing } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import type { ModelExchange } from "./exchanges.ts"
import { threadsOf } from "./threads.ts"

/** Lines that were typed, and the request that they led to. */
export interface Cue {
  readonly lines: readonly string[]
  readonly turn: ModelExchange
  /** The turn of the main conversation before it. */
  readonly after?: ModelExchange
  /** They were typed while the agent worked on that turn, and joined it. */
  readonly joinsTurn: boolean
}

/** The turns of the conversations that the person held. A call with no tools is one that a tool makes. */
export const mainTurns = ({ events }: Run): ModelExchange[] =>
  threadsOf(events)
    .filter(({ depth, turns }) => depth === 0 && turns.some(({ stated }) => stated.tools.data.tools?.length))
    .flatMap(({ turns }) => turns)
    .sort((a, b) => a.request.clock - b.request.clock)

/** A resumed conversation opens with its whole history. */
export function newParts({ request: { data } }: ModelExchange): Part[] {
  const since = data.added.slice(data.added.findLastIndex(({ role }) => role === "assistant") + 1)
  return since.filter(({ role }) => role === "user").flatMap(({ parts }) => parts)
}

export const wasCutShort = (turn: ModelExchange | undefined): boolean => turn?.response?.data.ending === "client-closed"

/** A prompt that got no whole answer is sent again, by a retry or along with the next one. */
function withoutRepeats(
  lines: readonly string[],
  earlier: readonly string[],
  unanswered: ModelExchange,
): readonly string[] {
  const repeats = earlier.every((line, index) => lines[index] === line)
  const wasTypedAgain = lines.length === earlier.length && wasCutShort(unanswered)
  return repeats && !wasTypedAgain ? lines.slice(earlier.length) : lines
}

const isUnanswered = ({ response }: ModelExchange): boolean =>
  response?.data.ending !== "complete" || response.data.status >= 400 || response.data.error !== undefined

export function cuesOf(run: Run, typing: Typing): Cue[] {
  const turns = mainTurns(run)
  const requests = turns.map(
    (turn, index): TypedRequest => ({
      parts: newParts(turn),
      headers: turn.request.data.wire.headers,
      startsAfresh: !turn.parent && turns.slice(0, index).some((earlier) => !isUnanswered(earlier)),
    }),
  )
  const typed = requests.map((request, index) => typing.typedFor(request, requests[index + 1]).filter(Boolean))
  return turns.flatMap((turn, index): Cue[] => {
    const [after, all = []] = [turns[index - 1], typed[index]]
    const isRepeat = after !== undefined && after.parent === turn.parent && isUnanswered(after)
    const fresh = isRepeat ? withoutRepeats(all, typed[index - 1] ?? [], after) : all
    // A prompt on the command line is sent without typing.
    const lines = after ? fresh : fresh.filter((line) => !run.manifest.agent.args.some((arg) => arg.trim() === line))
    const wasStopped = turn.results.some(({ data }) => typing.stopped.test(textOf(data.content)))
    const joinsTurn =
      after === turn.parent && turn.results.length > 0 && after !== undefined && !wasStopped && !wasCutShort(after)
    return lines.length > 0 ? [{ lines, turn, after, joinsTurn }] : []
  })
}
