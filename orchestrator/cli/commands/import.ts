import { defineCommand } from "../command.ts"
import { argument } from "../flags.ts"
import { installedText } from "../render/import.ts"
import { installFlags, installOptions } from "../share-flags.ts"

export const importCommand = defineCommand("import", {
  description: "Verify a bundle that orca export wrote, and add its run to this project",
  examples: ["orca import run.orca"],
  input: { file: argument("file", "A .orca file"), ...installFlags },
  async run({ file, ...flags }, { orca }) {
    const result = await orca.import(file, installOptions(flags))
    return { json: result, text: () => installedText(result) }
  },
})
