import { misuse } from "../../../spec/errors.ts"
import { Source } from "../../../spec/gateway.ts"
import type { RunListing } from "../../api/index.ts"
import { size, when } from "../../projections/units.ts"
import { defineCommand } from "../command.ts"
import { choiceFlag, intFlag, toggle } from "../flags.ts"
import { remoteRunsText } from "../render/remote.ts"
import { table } from "../render/table.ts"
import { red, type Span, yellow } from "../render/text.ts"
import { gatewayFlag } from "../share-flags.ts"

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
  description: "List this project's runs, or a gateway's, newest first",
  examples: ["orca list", "orca list --remote --source gateway --limit 10"],
  input: {
    remote: toggle("remote", "List the runs on your team's gateway"),
    gateway: gatewayFlag,
    limit: intFlag("limit", "N", "With --remote: how many to list (default: 50)"),
    source: choiceFlag("source", Source.literals, "With --remote: only relayed runs, or only pushed ones"),
  },
  async run({ remote, ...flags }, { orca, columns }) {
    if (remote) {
      const found = await orca.listRemote(flags)
      return { json: found, text: () => remoteRunsText(found, columns) }
    }
    const [stray] = Object.entries(flags).find(([, value]) => value !== undefined) ?? []
    if (stray) throw misuse(`--${stray} needs --remote.`)
    const runs = await orca.list()
    const headings = ["RUN", "WHEN", "AGENT", "PROMPT", "TURNS", "OUTCOME", "SIZE", "FROM"]
    return {
      json: runs,
      text: () =>
        runs.length > 0 ? table(headings, runs.map(row), columns) : ["No runs yet. Make one with: orca record claude"],
    }
  },
})
