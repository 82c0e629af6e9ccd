// Works out from the wire what a person did during a session at a terminal, and at which points.
import type { Part } from "../../spec/conversation.ts"
import { textOf } from "../../spec/parts.ts"
import type { TypedRequest, Typing } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { commandLineOf } from "./commands.ts"
import type { ModelExchange } from "./exchanges.ts"
import { linksOf, type ToolCall, textsIn } from "./links.ts"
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

/** A tool call, for telling which one a permission dialog is about and how the person answered. */
export interface Asking {
  /** The id of the request whose response made the call. */
  readonly madeBy: string
  /** The id of the request that brought its result. */
  readonly answeredBy?: string
  /** Texts by which a dialog may name it. */
  readonly names: readonly string[]
  readonly result?: string
  /** `refused` never began. `cut-short` ran until the person interrupted it. */
  readonly fate: "allowed" | "refused" | "cut-short"
  /** The turn ended with it. */
  readonly endsTurn: boolean
  /** The ids of the `shell.command` events that it led to, and how long they ran. */
  readonly commands: readonly string[]
  readonly ranMs: number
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

function namesOf(call: ToolCall): string[] {
  const texts = textsIn(call.data.input)
  // Some agents' calls are programs, with the command or the patch as a string in them.
  const quoted = texts.flatMap((text) =>
    [...text.matchAll(/(?:"?cmd"?: ?"|File: )((?:[^"\\\n]|\\")+)/g)].map(([, inner = ""]) =>
      inner.replaceAll("\\", ""),
    ),
  )
  return [commandLineOf(call) ?? [], quoted, texts]
    .flat()
    .map((text) => (/^\S+$/.test(text) ? text.replace(/.*\//, "") : text))
}

export function askingsOf({ events }: Run, typing: Typing): Asking[] {
  const { turns, turnOf, resultOfCall, commandsOfCall } = linksOf(events)
  return turns.flatMap((turn) =>
    turn.calls.map((call): Asking => {
      const answer = resultOfCall.get(call.id)
      const result = answer && textOf(answer.data.content)
      const commands = commandsOfCall.get(call.id) ?? []
      // With no result at all, the session ended on it.
      const wasStopped = result === undefined || typing.stopped.test(result)
      return {
        madeBy: turn.request.id,
        answeredBy: turnOf.get(answer?.id ?? "")?.request.id,
        names: namesOf(call),
        result,
        fate: !wasStopped ? "allowed" : commands.length > 0 ? "cut-short" : "refused",
        endsTurn: wasStopped && !typing.redirected?.test(result ?? ""),
        commands: commands.map(({ command }) => command.id),
        ranMs: Math.max(0, ...commands.map((shell) => shell.result?.data.durationMs ?? 0)),
      }
    }),
  )
}

const squeeze = (text: string): string => text.replace(/[\s│]/g, "")
const NAME_LENGTH = 60

/**
 * The call that a dialog asks about: the one named lowest on the screen. Where none is named, a refused one is assumed,
 * since saying no does no harm.
 */
export function askedAbout(screen: string, open: readonly Asking[]): Asking | undefined {
  const text = squeeze(screen)
  const namedUpTo = ({ names }: Asking): number =>
    Math.max(
      -1,
      ...names
        .map((name) => squeeze(name).slice(0, NAME_LENGTH))
        .filter((name) => name.length > 2 && text.includes(name))
        .map((name) => text.lastIndexOf(name) + name.length),
    )
  const isRefused = ({ fate }: Asking): number => Number(fate === "refused")
  return open.toSorted((a, b) => namedUpTo(b) - namedUpTo(a) || isRefused(b) - isRefused(a))[0]
}
