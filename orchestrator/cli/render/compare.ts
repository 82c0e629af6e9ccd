import { groupBy } from "../../../spec/collections.ts"
import type { CompareProgress, CompareResult, Difference, ModelScore, Trial } from "../../api/index.ts"
import { count, dollars, grouped } from "../../projections/units.ts"
import { someFiles, tokenCount, verdictText, wallTime } from "./fork.ts"
import { table } from "./table.ts"
import { bold, dim, type Line, type Span, type Text, yellow } from "./text.ts"

const nameOf = ({ model, control }: Pick<Trial, "model" | "control">): string =>
  control ? `${model} (control)` : model
const subjectOf = ({ parentRunId, from }: Trial): string => `${parentRunId}@${from}`
const percent = (share: number): string => `${Math.round(share * 100)}%`

function trialRow(trial: Trial, withSubject: boolean): Span[] {
  const verdict = verdictText(trial.verdict)
  const hasFigures = trial.turns > 0
  return [
    nameOf(trial),
    trial.editedTests.length > 0 ? yellow(`${verdict.text} (edited tests)`) : verdict,
    hasFigures ? grouped(tokenCount(trial.tokens)) : "-",
    hasFigures ? dollars(trial.cost) : "-",
    hasFigures ? wallTime(trial.wallMs) : "-",
    trial.runId ?? "-",
    ...(withSubject ? [subjectOf(trial)] : []),
  ]
}

const scoreRow = (score: ModelScore): Span[] => [
  nameOf(score),
  `${score.passes}/${score.passes + score.fails}`,
  score.interval?.map(percent).join(" to ") ?? "-",
  String(score.errors),
  dollars(score.cost),
]

const remarksOn = ({ verdict, reason, stopped, editedTests, divergences, dropped }: Trial): string[] => [
  ...(reason && (verdict === "error" || stopped) ? [reason] : []),
  ...(stopped && verdict === "pass" ? [`It passed, and was stopped at --${stopped}.`] : []),
  ...(editedTests.length > 0 ? [`It edited the tests: ${someFiles(editedTests)}`] : []),
  ...(divergences > 0 ? [`${count(divergences, "request")} of the prefix differed from the recording.`] : []),
  ...(dropped.length > 0 ? [`Translation dropped: ${dropped.join("; ")}`] : []),
]

function remarkLines(results: readonly Trial[]): Text {
  const remarks = results.flatMap((trial) => remarksOn(trial).map((remark) => `${trial.model}: ${remark}`))
  return [...groupBy(remarks, (remark) => remark)].map(
    ([remark, { length }]): Line => [remark, length > 1 ? dim(` (${length} forks)`) : ""],
  )
}

function differenceLines(differences: readonly Difference[], isRepeated: boolean): Text {
  if (!isRepeated)
    return differences.length > 0
      ? [dim("With one fork each, a difference could be chance. --trials 5 tells more.")]
      : []
  return differences.map(({ better, worse, p, couldBeChance }) => {
    const odds = p < 0.001 ? "p < 0.001" : `p = ${p.toPrecision(2)}`
    return `${better} passed more often than ${worse}${couldBeChance ? ", but that could be chance" : ", by more than chance explains"} (${odds}).`
  })
}

export function compareText(result: CompareResult, columns: number | undefined): Text {
  const { id, results, scores, verify, resumed } = result
  const subjects = [...new Set(results.map(subjectOf))]
  const hasSeveral = subjects.length > 1
  const isRepeated = results.length > scores.length
  const byModel = [...groupBy(results, ({ model }) => model).values()].flat()
  const headings = ["MODEL", "VERDICT", "TOKENS", "COST", "WALL", "RUN", ...(hasSeveral ? ["FROM"] : [])]
  const where = hasSeveral
    ? count(subjects.length, "checkpoint")
    : `${results[0]?.parentRunId} at checkpoint ${results[0]?.from}`
  const sections: Text[] = [
    [
      [bold(id), `: forks of ${where}, judged by ${verify ?? "the agent's exit code alone (add --verify)"}`],
      ...(resumed > 0 ? [dim(`Resumed, with ${count(resumed, "fork")} done already.`)] : []),
    ],
    table(
      headings,
      byModel.map((trial) => trialRow(trial, hasSeveral)),
      columns,
    ),
    isRepeated ? table(["MODEL", "PASSED", "95% INTERVAL", "ERRORS", "COST"], scores.map(scoreRow), columns) : [],
    [...remarkLines(byModel), ...differenceLines(result.differences, isRepeated)],
  ]
  return sections
    .filter(({ length }) => length > 0)
    .flatMap((section, index) => (index > 0 ? ["", ...section] : section))
}

function activityOf(fork: CompareProgress["running"][number]): string {
  if (fork.step !== "live") return fork.step === "prefix" ? "replaying" : "verifying"
  return `${count(fork.turns, "turn")}${fork.cost > 0 ? ` ${dollars(fork.cost)}` : ""}`
}

export const statusLine = ({ done, total, running }: CompareProgress): string =>
  [`${done}/${total} done`, ...running.map((fork) => `${fork.model}: ${activityOf(fork)}`)].join(" | ")

export const endedLine = ({ done, total }: CompareProgress, trial: Trial): Line => [
  dim(`[${done}/${total}] `),
  `${nameOf(trial)} `,
  verdictText(trial.verdict),
]
