import * as Flag from "effect/cli/Flag"
import { defineCommand, runArgument } from "../command.ts"

export const events = defineCommand("events", {
  description: "Print a run's raw events, one JSON object a line",
  examples: ["orca events --type shell.result", "orca events --type tool,fs.change | jq .data"],
  input: {
    run: runArgument,
    types: Flag.String("type").pipe(
      Flag.withDescription("Only these types, or families such as tool"),
      Flag.atLeast(0),
    ),
  },
  async run({ run, types }, { orca }) {
    const found = await orca.events(run, { types: types.flatMap((type) => type.split(",")) })
    return { json: found, text: () => found.map((event) => JSON.stringify(event)) }
  },
})
