import type { RunListing } from "../../api/index.ts"
import { defineCommand } from "../command.ts"
import { table } from "../render/table.ts"
import { red, type Span, yellow } from "../render/text.ts"
import { size, when } from "../render/units.ts"

function outcome({ status, exitCode }: RunListing): Span {
  if (status === "finished") return exitCode === 0 ? "exit 0" : red(`exit ${exitCode}`)
  return status === "recording" ? status : yellow(status)
}

const origin = ({ mode, parent }: RunListing): string =>
  parent ? `${mode} of ${parent.runId}${parent.seq === undefined ? "" : ` at ${parent.seq}`}` : "-"

const row = (run: RunListing): Span[] => [
  run.runId,
  when(run.startedAt),
  run.agent ?? "-",
  run.firstPrompt?.slice(0, 60) || run.problem || "-",
  String(run.turns ?? "-"),
  outcome(run),
  size(run.bytes),
  origin(run),
]

export const list = defineCommand("list", {
  description: "List this project's runs, newest first",
  examples: ["orca list"],
  input: {},
  async run(_input, { orca, columns }) {
    const runs = await orca.list()
    const headings = ["RUN", "WHEN", "AGENT", "PROMPT", "TURNS", "OUTCOME", "SIZE", "FROM"]
    return {
      json: runs,
      text: () =>
        runs.length > 0 ? table(headings, runs.map(row), columns) : ["No runs yet. Make one with: orca record claude"],
    }
  },
})
