import { defineCommand } from "../command.ts"
import { table } from "../render/table.ts"
import { dim, green, red, yellow } from "../render/text.ts"

const COLOURS = { ok: green, warn: yellow, absent: dim, fail: red }

export const doctor = defineCommand("doctor", {
  description: "Check Node, git, the store, each layer and the agents",
  examples: ["orca doctor"],
  input: {},
  async run(_input, { orca }) {
    const result = await orca.doctor()
    const rows = result.checks.map(({ name, status, detail }) => [name, COLOURS[status](status), detail])
    return {
      json: result,
      text: () => table(["CHECK", "STATUS", "DETAIL"], rows, undefined),
      exitCode: result.ok ? 0 : 1,
    }
  },
})
