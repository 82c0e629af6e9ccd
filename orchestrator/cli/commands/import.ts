import * as Argument from "effect/cli/Argument"
import { defineCommand } from "../command.ts"
import { installedText, installFlags, installOptions } from "../share-flags.ts"

export const importCommand = defineCommand("import", {
  description: "Verify a bundle that orca export wrote, and add its run to this project",
  examples: ["orca import run.orca"],
  input: { file: Argument.String("file").pipe(Argument.withDescription("A .orca file")), ...installFlags },
  async run({ file, ...flags }, { orca }) {
    const result = await orca.import(file, installOptions(flags))
    return { json: result, text: () => installedText(result) }
  },
})
