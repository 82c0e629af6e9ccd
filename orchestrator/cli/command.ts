// What all commands share. A command asks the `Orca` API for a result, and says how to show it.

import * as Context from "effect/Context"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import { misuse, type OrcaError } from "../../spec/errors.ts"
import { Orca, type SessionOptions } from "../api/index.ts"
import { attempt } from "../attempt.ts"
import { toggle } from "./flags.ts"
import type { Text } from "./render/text.ts"
import { print, printJson, terminalColumns, withProgress } from "./terminal.ts"

/** The words after `--`, which belong to another program and are kept from the flag parser. */
export const Trailing = Context.Reference<readonly string[]>("orca/cli/Trailing", { defaultValue: () => [] })

/** Global, so that it may also come before the command's name. */
const Json = GlobalFlag.Setting("json")({ flag: toggle("json", "Print one JSON document on stdout") })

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

interface CommandSpec<Config extends Command.Command.Config> {
  readonly description: string
  readonly examples: readonly string[]
  readonly input: Config
  readonly takesTrailing?: boolean
  /** Returns nothing if it has printed as it went. */
  run(input: Command.Command.Config.Infer<Config>, invocation: Invocation): Promise<Outcome | undefined>
}

export type OrcaCommand = Command.Command<string, object, object, OrcaError, never>

/** How a command hands the terminal to an agent. */
export const attached = ({ json }: Invocation): SessionOptions => ({
  output: json ? "stderr" : "stdout",
  relaySignals: true,
  ...withProgress(),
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
  const handle = Effect.fnUntraced(function* (input: unknown) {
    const [trailing, json] = [yield* Trailing, yield* Json]
    if (trailing.length > 0 && !spec.takesTrailing) return yield* misuse(`orca ${name} takes nothing after --.`)
    yield* attempt(async () => {
      const invocation = { orca: new Orca({ onNotice }), json, trailing, columns: terminalColumns() }
      const outcome = await spec.run(input as Command.Command.Config.Infer<Config>, invocation)
      if (outcome) present(outcome, json)
    })
  })
  return Command.make(name, spec.input as Command.Command.Config, handle).pipe(
    Command.withGlobalFlags([Json]),
    Command.withDescription(spec.description),
    Command.withExamples(spec.examples.map((command) => ({ command }))),
  ) as unknown as OrcaCommand
}
