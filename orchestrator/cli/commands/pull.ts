import * as Argument from "effect/cli/Argument"
import { defineCommand } from "../command.ts"
import { gatewayFlag, installedText, installFlags, installOptions } from "../share-flags.ts"

export const pull = defineCommand("pull", {
  description: "Fetch a run from your team's gateway, verify it, and add it to this project",
  examples: ["orca pull run_3f9c2a71b04e"],
  input: {
    run: Argument.String("run").pipe(Argument.withDescription("A whole id, as orca list --remote shows it")),
    gateway: gatewayFlag,
    ...installFlags,
  },
  async run({ run, gateway, ...flags }, { orca }) {
    const result = await orca.pull(run, { gateway, ...installOptions(flags) })
    return { json: result, text: () => installedText(result) }
  },
})
