// The tool calls that a permission dialog may ask about, and how the person answered each.
import { textOf } from "../../spec/parts.ts"
import type { Typing } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { commandLineOf } from "./commands.ts"
import { linksOf, type ToolCall } from "./links.ts"
import { textsIn } from "./texts.ts"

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
