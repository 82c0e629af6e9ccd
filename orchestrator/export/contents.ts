// What an export gives away, in words, for the user to read before it is written.
import { readIfPresent } from "../../services/lib/files.ts"
import { groupBy } from "../../spec/collections.ts"
import { asArray, asNumber, asObject, parseJson } from "../../spec/json.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Run } from "../../spec/reader.ts"
import { count } from "../projections/units.ts"

const HOLDINGS = {
  conversation: [
    ["model.request"],
    (n: number) => `the prompts, answers, tool calls and tool results of ${count(n, "model call")}`,
  ],
  system: [["model.request"], () => "the agent's system prompt and tool definitions"],
  commands: [["shell.command"], (n: number) => count(n, "command line")],
  shell: [["shell.command"], (n: number) => `${count(n, "shell command")} with output`],
  diffs: [["fs.change"], (n: number) => count(n, "file diff")],
  mcp: [["mcp.request", "mcp.response", "mcp.notification"], (n: number) => count(n, "MCP message")],
  wire: [["model.request", "http.request"], (n: number) => `the headers and bodies of ${count(n, "HTTP request")}`],
} as const

export type Holding = keyof typeof HOLDINGS

export interface Contents {
  /** A file, or a collector's URL. */
  readonly destination: string
  readonly runIds: readonly string[]
  readonly holds: readonly string[]
  /** How many secrets the recording replaced by placeholders. */
  readonly redactions: number
}

function redactionsIn({ dir }: Run): number {
  const { rules } = asObject(parseJson(readIfPresent(runPaths(dir).redactions)?.toString() ?? ""))
  return asArray(rules).reduce<number>((sum, rule) => sum + (asNumber(asObject(rule).count) ?? 0), 0)
}

export function describeHoldings(runs: readonly Run[], holdings: readonly Holding[]): string[] {
  const byType = groupBy(
    runs.flatMap(({ events }) => events),
    ({ type }) => type,
  )
  return holdings.flatMap((holding) => {
    const [types, describe] = HOLDINGS[holding]
    const amount = types.map((type) => byType.get(type)?.length ?? 0).reduce((sum, length) => sum + length)
    return amount > 0 ? describe(amount) : []
  })
}

export const contentsOf = (destination: string, runs: readonly Run[], holds: readonly string[]): Contents => ({
  destination,
  runIds: runs.map(({ manifest }) => manifest.id),
  holds,
  redactions: runs.reduce((sum, run) => sum + redactionsIn(run), 0),
})
