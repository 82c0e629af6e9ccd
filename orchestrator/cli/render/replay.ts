import type { ReplayDetail, ReplayResult } from "../../api/index.ts"
import { count } from "../../projections/units.ts"
import { blockedText } from "./blocked.ts"
import { bold, diffLines, dim, green, red, type Text, yellow } from "./text.ts"

const DIFF_LINES = 40

export function detailLines({ kind, message, diff, repeats }: ReplayDetail): Text {
  const label = kind === "note" ? dim : kind === "divergence" || kind === "live" ? yellow : red
  const lines = diff ? diffLines(diff, "    ") : []
  return [
    [label(`${kind}: `), message, repeats ? dim(` (and at ${count(repeats, "later request")})`) : ""],
    ...lines.slice(0, DIFF_LINES),
    ...(lines.length > DIFF_LINES
      ? [dim(`    … ${count(lines.length - DIFF_LINES, "more line")}, which --json shows`)]
      : []),
  ]
}

function retrievalLines({ retrieval: { total, served, regrouped, unmatched, unused } }: ReplayResult): Text {
  if (total + unmatched === 0) return []
  return [
    `  retrieval ${served} served from ${total} recorded, ${regrouped} regrouped; ${unmatched} unmatched, ${unused} unused`,
  ]
}

export function replayText(result: ReplayResult): Text {
  const { matchedExact, matchedEquivalent, divergences, unmatched, unused, liveCalls, filesMatch } = result
  const served = matchedExact + matchedEquivalent + divergences
  const verdict = result.ok
    ? green(divergences > 0 ? "passed, with divergences" : "passed")
    : red(`failed: ${result.failures.join("; ")}`)
  return [
    ...result.details.flatMap(detailLines),
    ...blockedText(result.blocked),
    ...(result.shellMode === "recorded"
      ? [dim("Commands were answered from the recording. --shell live runs them.")]
      : []),
    ["Replay of ", bold(result.runId), result.stoppedAt === undefined ? " " : ` up to ${result.stoppedAt} `, verdict],
    `  requests  ${served}/${result.total} served: ${matchedExact} exact, ${matchedEquivalent} equivalent, ${divergences} diverged; ${unmatched} unmatched, ${unused} unused, ${liveCalls} live`,
    ...(result.sideCalls.recorded + result.sideCalls.made > 0
      ? [
          `  apart     calls that the agent makes for itself: ${result.sideCalls.made} now, ${result.sideCalls.recorded} in the recording`,
        ]
      : []),
    ...retrievalLines(result),
    `  files     ${filesMatch === null ? "not checked" : filesMatch ? "as recorded" : "differ from the recording"}`,
    `  egress=${result.egress} isolation=${result.isolation} shell=${result.shellMode} exit=${result.exitCode}${result.traceRunId ? ` trace=${result.traceRunId}` : ""}`,
  ]
}
