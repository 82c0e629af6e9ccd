import { defineCommand } from "../command.ts"
import { listFlag, runArgument } from "../flags.ts"

export const events = defineCommand("events", {
  description: "Print a run's raw events, one JSON object a line",
  examples: ["orca events --type shell.result", "orca events --type tool,fs.change | jq .data"],
  input: {
    run: runArgument,
    types: listFlag("type", "Only these types, or families such as tool"),
  },
  async run({ run, types }, { orca }) {
    const found = await orca.events(run, { types })
    return { json: found, text: () => found.map((event) => JSON.stringify(event)) }
  },
})
