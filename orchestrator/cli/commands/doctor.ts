import { defineCommand } from "../command.ts"
import { optionalArgument } from "../flags.ts"
import { readinessText } from "../render/readiness.ts"
import { table } from "../render/table.ts"
import { dim, green, red, yellow } from "../render/text.ts"

const COLOURS = { ok: green, warn: yellow, absent: dim, fail: red }

export const doctor = defineCommand("doctor", {
  description: "Check Node, git, the store, each layer and the agents; or walk one agent to its first run",
  examples: ["orca doctor", "orca doctor claude"],
  input: { agent: optionalArgument("agent", "An adapter, such as claude or codex") },
  async run({ agent }, { orca }) {
    if (agent !== undefined) {
      const readiness = await orca.doctorAgent(agent)
      const isBlocked = readiness.state === "not-installed" || readiness.state === "signed-out"
      return { json: readiness, text: () => readinessText(readiness), exitCode: isBlocked ? 1 : 0 }
    }
    const result = await orca.doctor()
    const rows = result.checks.map(({ name, status, detail }) => [name, COLOURS[status](status), detail])
    return {
      json: result,
      text: () => table(["CHECK", "STATUS", "DETAIL"], rows, undefined),
      exitCode: result.ok ? 0 : 1,
    }
  },
})
