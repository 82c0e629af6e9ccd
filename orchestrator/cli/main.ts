import * as NodeServices from "@effect/platform-node/NodeServices"
import * as CliConfig from "effect/cli/CliConfig"
import * as CliError from "effect/cli/CliError"
import * as CliOutput from "effect/cli/CliOutput"
import * as Command from "effect/cli/Command"
import * as GlobalFlag from "effect/cli/GlobalFlag"
import * as Effect from "effect/Effect"
import { misuse, type OrcaError, toOrcaError } from "../../spec/errors.ts"
import { VERSION } from "../package-info.ts"
import { Trailing } from "./command.ts"
import { COMMAND_GROUPS } from "./commands/index.ts"
import { helpText } from "./render/help.ts"
import { red } from "./render/text.ts"
import { print, printJson, terminalColumns } from "./terminal.ts"

const argv = process.argv.slice(2)
const split = argv.includes("--") ? argv.indexOf("--") : argv.length
const ours = argv[0] === "help" ? [...argv.slice(1, split), "--help"] : argv.slice(0, split)

const orca = Command.make("orca").pipe(
  Command.withDescription("A time machine for coding agents. New here? Run: orca quickstart"),
  Command.withSubcommands(COMMAND_GROUPS),
)

/** A mistake gets its own message on stderr, and not a page of help on stdout. */
const presenter: CliOutput.Presenter = {
  present(output) {
    if (output._tag === "Help") return Effect.sync(() => print(helpText(output.helpDoc, terminalColumns())))
    return output._tag === "Version" ? CliOutput.defaultPresenter.present(output) : Effect.void
  },
}

function report({ reason, message }: OrcaError): void {
  if (ours.includes("--json")) printJson({ error: { reason, message } }, 2)
  print([[red("orca: "), message]], process.stderr)
  process.exitCode = reason === "usage" ? 2 : reason === "aborted" ? 130 : 1
}

const AGENT_ARGUMENTS = `The agent's own words go after --, as in: orca record claude -- -p "…", or: orca record -- python agent.py`

function fail(error: unknown): void {
  if (!CliError.isCliError(error) || error._tag !== "ShowHelp") report(toOrcaError(error))
  else if (error.errors.length > 0) {
    const command = error.commandPath.join(" ")
    const hint = command === "orca record" && split === argv.length ? [AGENT_ARGUMENTS] : []
    // Under a mistyped command, every flag is unknown too.
    const mistyped = error.errors.filter(({ _tag }) => _tag === "UnknownSubcommand")
    const errors = mistyped.length > 0 ? mistyped : error.errors
    report(misuse([...errors.map(({ message }) => message), ...hint, `See: ${command} --help`].join("\n")))
  }
}

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})

void Command.runWith(orca, { version: VERSION })(ours)
  .pipe(
    Effect.provideService(Trailing, argv.slice(split + 1)),
    Effect.provideService(CliOutput.Presenter, presenter),
    Effect.provide([
      NodeServices.layer,
      CliConfig.layer({ builtIns: [GlobalFlag.Help, GlobalFlag.Version, GlobalFlag.Completions] }),
    ]),
    Effect.runPromise,
  )
  .catch(fail)
