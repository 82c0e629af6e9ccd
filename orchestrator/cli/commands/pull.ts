import { defineCommand } from "../command.ts"
import { argument } from "../flags.ts"
import { installedText } from "../render/import.ts"
import { gatewayFlag, installFlags, installOptions } from "../share-flags.ts"

export const pull = defineCommand("pull", {
  description: "Fetch a run from your team's gateway, verify it, and add it to this project",
  examples: ["orca pull run_3f9c2a71b04e"],
  input: {
    run: argument("run", "A whole id, as orca list --remote shows it"),
    gateway: gatewayFlag,
    ...installFlags,
  },
  async run({ run, gateway, ...flags }, { orca }) {
    const result = await orca.pull(run, { gateway, ...installOptions(flags) })
    return { json: result, text: () => installedText(result) }
  },
})
