import { defineCommand } from "../command.ts"
import { runArgument } from "../flags.ts"
import { table } from "../render/table.ts"

export const checkpoints = defineCommand("checkpoints", {
  description: "List the points from which a run can be forked",
  examples: ["orca checkpoints"],
  input: { run: runArgument },
  async run({ run }, { orca, columns }) {
    const found = await orca.checkpoints(run)
    const rows = found.map(({ seq, turn, messageCount, tree, after }) => [
      `${seq}`,
      `${turn}`,
      `${messageCount}`,
      tree?.slice(0, 10) ?? "-",
      after,
    ])
    return {
      json: found,
      text: () =>
        rows.length > 0
          ? table(["SEQ", "TURN", "MESSAGES", "FILES", "AFTER"], rows, columns)
          : ["This run has no checkpoint."],
    }
  },
})
