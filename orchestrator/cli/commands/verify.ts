import type { VerifyResult } from "../../api/index.ts"
import { count } from "../../projections/units.ts"
import { defineCommand } from "../command.ts"
import { runArgument } from "../flags.ts"
import { green, red, type Text, yellow } from "../render/text.ts"

function verifyText({ runId, ok, status, sealed, checked, problems }: VerifyResult): Text {
  if (!ok) return [[red("damaged"), `  ${runId}`], ...problems.map(({ check, message }) => `  ${check}: ${message}`)]
  const totals = [
    count(checked.events, "event"),
    count(checked.blobs, "blob"),
    count(checked.objects, "snapshot object"),
  ]
  const why = status === "died" ? "died before it was sealed" : "is still being recorded"
  return [
    [green("intact"), `  ${runId}: ${totals.join(", ")}`],
    ...(sealed ? [] : [[yellow("note: "), `The run ${why}, so there is no digest to check its events against.`]]),
    ...(status === "incomplete" ? [[yellow("note: "), "The recording is incomplete. `orca show` says where."]] : []),
  ]
}

export const verify = defineCommand("verify", {
  description: "Check a run's schema, order, blobs, snapshots and digest",
  examples: ["orca verify", "orca verify ~/Downloads/run_3fa9c2d41b07"],
  input: { run: runArgument },
  async run({ run }, { orca }) {
    const result = await orca.verify(run)
    return { json: result, text: () => verifyText(result), exitCode: result.ok ? 0 : 1 }
  },
})
