// What all commands share. A command asks the `Orca` API for a result, and says how to show it.

import * as Context from "effect/Context"
import * as Argument from "effect/cli/Argument"
import * as Command from "effect/cli/Command"
import * as Flag from "effect/cli/Flag"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { misuse, type OrcaError } from "../../spec/errors.ts"
import { Orca, type SessionOptions } from "../api/index.ts"
import { attempt } from "../attempt.ts"
import type { Text } from "./render/text.ts"
import { interruption, print, printJson, showProgress, terminalColumns } from "./terminal.ts"

/** The words after `--`, which belong to another program and are kept from the flag parser. */
export const Trailing = Context.Reference<readonly string[]>("orca/cli/Trailing", { defaultValue: () => [] })

export interface Invocation {
  readonly orca: Orca
  readonly json: boolean
  readonly trailing: readonly string[]
  readonly columns: number | undefined
}

export interface Outcome {
  /** What `--json` prints. */
  readonly json: unknown
  text(): Text
  readonly exitCode?: number
  /** For a command whose stdout is the agent's. */
  readonly toStderr?: boolean
}

export interface CommandSpec<Config extends Command.Command.Config> {
  readonly description: string
  readonly examples: readonly string[]
  readonly input: Config
  readonly takesTrailing?: boolean
  /** Returns nothing if it has printed as it went. */
  run(input: Command.Command.Config.Infer<Config>, invocation: Invocation): Promise<Outcome | undefined>
}

export type OrcaCommand = Command.Command<string, object, object, OrcaError, never>

export const toggle = (name: string, description: string): Flag.Flag<boolean> =>
  Flag.Boolean(name).pipe(Flag.withoutNegation, Flag.withDefault(false), Flag.withDescription(description))

export const optional = <Value>(flag: Flag.Flag<Value>, description: string): Flag.Flag<Value | undefined> =>
  flag.pipe(Flag.withDescription(description), Flag.optional, Flag.map(Option.getOrUndefined))

export const optionalArgument = (name: string, description: string): Argument.Argument<string | undefined> =>
  Argument.String(name).pipe(
    Argument.withDescription(description),
    Argument.optional,
    Argument.map(Option.getOrUndefined),
  )

export const runArgument = optionalArgument("run", "last (the default), an id, a unique prefix of one, or a path")

export const upstreamFlags = {
  anthropic: optional(Flag.String("upstream-anthropic").pipe(Flag.withMetavar("URL")), "Send Anthropic calls here"),
  openai: optional(Flag.String("upstream-openai").pipe(Flag.withMetavar("URL")), "Send OpenAI calls here"),
  gemini: optional(Flag.String("upstream-gemini").pipe(Flag.withMetavar("URL")), "Send Gemini calls here"),
}

/** How a command hands the terminal to an agent. */
export const attached = ({ json }: Invocation): SessionOptions => ({
  output: json ? "stderr" : "stdout",
  relaySignals: true,
  signal: interruption(),
  onProgress: showProgress,
})

const onNotice = (message: string): void => print([`orca: ${message}`], process.stderr)

function present({ json, text, exitCode = 0, toStderr }: Outcome, asJson: boolean): void {
  if (asJson) printJson(json, 2)
  else print(text(), toStderr ? process.stderr : process.stdout)
  process.exitCode = exitCode
}

export function defineCommand<const Config extends Command.Command.Config>(
  name: string,
  spec: CommandSpec<Config>,
): OrcaCommand {
  const handle = Effect.fnUntraced(function* ({ input, json }: { input: unknown; json: boolean }) {
    const trailing = yield* Trailing
    if (trailing.length > 0 && !spec.takesTrailing) return yield* misuse(`orca ${name} takes nothing after --.`)
    yield* attempt(async () => {
      const invocation = { orca: new Orca({ onNotice }), json, trailing, columns: terminalColumns() }
      const outcome = await spec.run(input as Command.Command.Config.Infer<Config>, invocation)
      if (outcome) present(outcome, json)
    })
  })
  const config = {
    input: spec.input as Command.Command.Config,
    json: toggle("json", "Print one JSON document on stdout"),
  }
  return Command.make(name, config, handle).pipe(
    Command.withDescription(spec.description),
    Command.withExamples(spec.examples.map((command) => ({ command }))),
  ) as unknown as OrcaCommand
}
