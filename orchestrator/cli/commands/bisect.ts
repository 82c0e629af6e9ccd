import * as Flag from "effect/cli/Flag"
import { someOf } from "../../../spec/collections.ts"
import type { BisectCheck, BisectResult } from "../../api/index.ts"
import { count } from "../../projections/units.ts"
import { oneLine } from "../../projections/wording.ts"
import { timeIn } from "../amounts.ts"
import { defineCommand } from "../command.ts"
import { intFlag, runArgument, textFlag, toggle } from "../flags.ts"
import { factLines, nextSteps, stepFacts, stepName } from "../render/step.ts"
import { bold, dim, type Text } from "../render/text.ts"
import { withProgress } from "../terminal.ts"
import { trustFlag } from "../trust.ts"

const OUTPUT_LINES = 12

function failureLines(where: string, check: BisectCheck | undefined): Text {
  if (!check) return []
  const lines = check.output.trimEnd().split("\n").slice(-OUTPUT_LINES).filter(Boolean)
  const how = check.timedOut ? "ran out of time" : `exited ${check.exitCode}`
  return ["", `${where} it ${how}${lines.length > 0 ? ":" : "."}`, ...lines.map((line) => dim(`    ${line}`))]
}

function noStepLines({ outcome, verify, checks, states }: BisectResult): Text {
  const command = `\`${oneLine(verify, 60)}\``
  if (outcome === "reversed") {
    return checks[0]?.passed
      ? [`${command} passes at the start and fails at the end. Leave out --fixed to find the step that broke it.`]
      : [`${command} fails at the start and passes at the end. Add --fixed to find the step that mended it.`]
  }
  const verb = outcome === "passes-at-both-ends" ? "passes" : "fails"
  return [
    `The ends do not differ: ${command} ${verb} both at the start and at the end, so there is no step to find.`,
    states > 1
      ? "If it was otherwise in between, narrow the search with --from or --to."
      : "No file changed in between.",
    ...failureLines("At the start", verb === "fails" ? checks[0] : undefined),
  ]
}

function bisectText(result: BisectResult, columns: number | undefined): Text {
  const { runId, step, snapshots, files, seq, checks, outcome } = result
  if (!step || !snapshots) return noStepLines(result)
  const culprit =
    step.author === "agent" ? `${stepName(step)} at ${seq}` : `a change that the agent did not make, seen at ${seq}`
  const verb = `${step.certain ? "" : "probably "}${outcome === "fixed" ? "mended" : "broken"}`
  return [
    [`\`${oneLine(result.verify, 60)}\` was ${verb} by `, bold(culprit), `, which changed ${oneLine(someOf(files))}.`],
    dim(
      `${runId} · ${count(checks.length, "check")} among ${count(result.states, "state")} of the files · ${result.isolation}`,
    ),
    ...(step.author === "agent" ? ["", ...factLines(stepFacts(step), columns)] : []),
    ...nextSteps([
      ["See the change", `orca diff ${runId} --from ${snapshots.before} --to ${snapshots.after}`],
      ["Fork just before", step.requestSeq === null ? null : `orca fork ${runId} --from ${step.requestSeq}`],
    ]),
  ]
}

export const bisect = defineCommand("bisect", {
  description: "Find the step that broke a command, by running it on the run's snapshots",
  examples: ['orca bisect --verify "npm test"', 'orca bisect 3fa9 --fixed --verify "pytest -x"'],
  input: {
    run: runArgument,
    verify: Flag.String("verify").pipe(
      Flag.withMetavar("COMMAND"),
      Flag.withDescription("The check, which exits 0 when all is well (required)"),
    ),
    fixed: toggle("fixed", "Find the step that mended it"),
    from: intFlag("from", "SEQ", "Search from this event (default: the start)"),
    to: intFlag("to", "SEQ", "Search up to this event (default: the end)"),
    timeout: textFlag("timeout", "TIME", "Count a longer check as failed: 90, 90s, 10m (the default) or 1h"),
    worktree: toggle("worktree", "Check in a scratch copy, and not in the sandbox"),
    allowNetwork: toggle("allow-network", "Give the sandbox this machine's network"),
    trusting: trustFlag,
  },
  async run({ run, timeout, worktree, trusting, ...options }, { orca, columns }) {
    const result = await orca.bisect(run, {
      ...options,
      ...trusting,
      timeoutMs: timeIn(timeout),
      isolation: worktree ? "copy" : undefined,
      ...withProgress(),
    })
    return { json: result, text: () => bisectText(result, columns), exitCode: result.step ? 0 : 1 }
  },
})
