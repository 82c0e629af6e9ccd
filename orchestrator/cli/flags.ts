// The kinds of flag and argument that commands are made of.
import * as Argument from "effect/cli/Argument"
import * as Flag from "effect/cli/Flag"
import * as Option from "effect/Option"

export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withoutNegation, Flag.withDefault(false), Flag.withDescription(description))

export const optional = <Value>(flag: Flag.Flag<Value>, description: string): Flag.Flag<Value | undefined> =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

export const textFlag = (name: string, metavar: string, description: string): Flag.Flag<string | undefined> =>
  optional(Flag.String(name).pipe(Flag.withMetavar(metavar)), description)

export const intFlag = (name: string, metavar: string, description: string): Flag.Flag<number | undefined> =>
  optional(Flag.Int(name).pipe(Flag.withMetavar(metavar)), description)

export const choiceFlag = <const Choices extends readonly string[]>(
  name: string,
  choices: Choices,
  description: string,
): Flag.Flag<Choices[number] | undefined> => optional(Flag.Literals(name, choices), description)

export const repeatedFlag = (name: string, metavar: string, description: string): Flag.Flag<readonly string[]> =>
  Flag.String(name).pipe(
    Flag.withMetavar(metavar),
    Flag.withDescription(`${description} (repeatable)`),
    Flag.atLeast(0),
  )

/** Takes `a,b`, and the flag given twice. */
export const listFlag = (name: string, description: string): Flag.Flag<string[] | undefined> =>
  Flag.String(name).pipe(
    Flag.withMetavar("A,B"),
    Flag.withDescription(description),
    Flag.atLeast(0),
    Flag.map((lists) =>
      lists.length > 0
        ? lists.flatMap((list) => list.split(",").map((item) => item.trim())).filter(Boolean)
        : undefined,
    ),
  )

export const argument = (name: string, description: string): Argument.Argument<string> =>
  Argument.String(name).pipe(Argument.withDescription(description))

export const optionalArgument = (name: string, description: string): Argument.Argument<string | undefined> =>
  argument(name, description).pipe(Argument.optional, Argument.map(Option.getOrUndefined))

export const runArgument = optionalArgument("run", "last (the default), an id, a unique prefix of one, or a path")

export const runsArgument = (description: string): Argument.Argument<readonly string[]> =>
  argument("run", `last (the default), an id, a unique prefix of one, or a path. ${description}`).pipe(
    Argument.atLeast(0),
  )

export const upstreamFlags = {
  anthropic: textFlag("upstream-anthropic", "URL", "Send Anthropic calls here"),
  openai: textFlag("upstream-openai", "URL", "Send OpenAI calls here"),
  gemini: textFlag("upstream-gemini", "URL", "Send Gemini calls here"),
}
