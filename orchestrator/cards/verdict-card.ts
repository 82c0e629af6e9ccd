// A comparison's table: a line for each model.
import { unique } from "../../spec/collections.ts"
import { eventsOf } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { promptTokens } from "../../spec/usage.ts"
import type { Comparison, ModelScore, Trial } from "../compare/comparison.ts"
import type { Subject } from "../export/subject.ts"
import { count, dollars } from "../projections/units.ts"
import { compact, elapsed } from "../viewer/figures.ts"
import { overviewOf } from "../viewer/overview.ts"
import type { Colours } from "../viewer/palette.ts"
import { badge, type Card, framed, INNER, type Look } from "./frame.ts"
import { box, element, faintUnless, stroke, text } from "./svg.ts"

const HEAD = 40
const ROW = 62
const COLUMNS = { model: 20, verdict: 392, interval: 484, tokens: 680, cost: 772, wall: INNER - 20 }
const INTERVAL_WIDTH = 110

function verdictOf({ passes, fails, errors }: ModelScore, colours: Colours): [label: string, colour: string] {
  if (passes + fails === 0) return ["ERROR", colours.warn]
  const colour = fails === 0 ? colours.good : passes === 0 ? colours.bad : colours.text
  return [passes + fails + errors > 1 ? `${passes} / ${passes + fails}` : passes > 0 ? "PASS" : "FAIL", colour]
}

function noteOn({ control, errors }: ModelScore, trials: readonly Trial[]): string {
  const edited = unique(trials.flatMap(({ editedTests }) => editedTests))
  const isAlone = trials.length === 1
  return [
    edited.length > 0 && `edited the tests: ${edited.join(", ")}`,
    control && "the recorded model",
    isAlone ? trials[0]?.reason : errors > 0 && count(errors, "error"),
  ]
    .filter(Boolean)
    .join(" · ")
}

function intervalBar(
  [low, high]: readonly [number, number],
  { passes, fails }: ModelScore,
  colour: string,
  colours: Colours,
): string {
  const at = (rate: number): number => COLUMNS.interval + rate * INTERVAL_WIDTH
  return (
    box(at(0), -3, INTERVAL_WIDTH, 6, { rx: 3, fill: colours.line }) +
    box(at(low), -3, at(high) - at(low), 6, { rx: 3, fill: colour, "fill-opacity": 0.45 }) +
    element("circle", { cx: at(passes / (passes + fails)), cy: 0, r: 5, fill: colour })
  )
}

/** Drawn about y = 0. */
function scoreRow(score: ModelScore, trials: readonly Trial[], isRepeated: boolean, colours: Colours): string {
  const [label, colour] = verdictOf(score, colours)
  const note = noteOn(score, trials)
  const total = (measure: (trial: Trial) => number): number => trials.reduce((sum, trial) => sum + measure(trial), 0)
  const figure = (x: number, value: string): string =>
    text(x, 5, value, { size: 15, fill: colours.text, anchor: "end" })
  const noteColour = trials.some(({ editedTests }) => editedTests.length > 0) ? colours.warn : colours.muted
  return [
    stroke(`M1 ${-ROW / 2}H${INNER - 1}`, colours.line, false, 1),
    text(
      COLUMNS.model,
      note ? -3 : 5.5,
      score.model,
      { size: 16, bold: true, fill: colours.text },
      COLUMNS.verdict - 34,
    ),
    text(COLUMNS.model, 17, note, { size: 12, fill: noteColour }, COLUMNS.verdict - 34),
    badge(COLUMNS.verdict, 0, 76, label, colour, 13),
    isRepeated && score.interval ? intervalBar(score.interval, score, colour, colours) : "",
    figure(COLUMNS.tokens, compact(total(({ tokens }) => promptTokens(tokens) + tokens.output))),
    figure(COLUMNS.cost, dollars(score.cost)),
    figure(COLUMNS.wall, elapsed(total(({ wallMs }) => wallMs))),
  ].join("")
}

function footnotes({ differences, finished }: Comparison, isRepeated: boolean): string[] {
  const compared = differences
    .slice(0, 4)
    .map(
      ({ better, worse, p, couldBeChance }) =>
        `${better} did better than ${worse}, ${couldBeChance ? "which could be chance" : "beyond chance"} (p = ${p.toPrecision(2)}).`,
    )
  return [
    ...(finished ? [] : ["This comparison is not finished."]),
    ...(isRepeated ? compared : ["One trial each, so a difference could be chance."]),
    `Tokens, cost and time count what followed the fork${isRepeated ? ", over all trials. Bars are 95% intervals of the pass rate" : ""}.`,
  ]
}

/** The command that runs the comparison again. Where that is not known in full, the one that draws its card again. */
function commandOf({ id, results, scores, trials, verify }: Comparison, fork: Run, look: Look): string[] {
  const edits = eventsOf(fork.events, "fork.live")[0]?.data.edits ?? []
  const metLimit = results.some(({ stopped }) => stopped && /^(max-|timeout)/.test(stopped))
  if (metLimit || edits.some(({ kind }) => kind === "tool-result"))
    return ["orca", "export", id, "--card", ...look.arguments]
  const points = unique(results.map(({ parentRunId, from }) => `${parentRunId}@${from}`))
  const models = unique(scores.filter(({ control }) => !control).map(({ model }) => model))
  return [
    ...["orca", "compare", ...(points.length === 1 ? points.join().replace("@", " --from ").split(" ") : points)],
    ...(models.length > 0 ? ["--models", models.join(",")] : []),
    ...(scores.some(({ control }) => control) ? ["--control"] : []),
    ...(trials > 1 ? ["--trials", String(trials)] : []),
    ...edits.flatMap(({ kind, text }) => [`--${kind}`, text]),
    ...(verify === null ? [] : ["--verify", verify]),
    ...["--share", ...look.arguments],
  ]
}

export function verdictCard({ run, parents, prices }: Subject, comparison: Comparison, look: Look): Card {
  const { colours } = look
  const { scores, results, verify } = comparison
  const { title, agent } = overviewOf(parents[0] ?? run, prices)
  const trialsOf = ({ model, control }: ModelScore): Trial[] =>
    results.filter((trial) => trial.model === model && trial.control === control)
  const isRepeated = scores.some((score) => trialsOf(score).length > 1)
  const recordings = unique(results.map(({ parentRunId }) => parentRunId)).length
  const start =
    recordings > 1
      ? `Forked from ${recordings} runs`
      : `The same files and conversation up to event ${results[0]?.from}`
  const frame = {
    about: [agent, count(results.length, "fork")].join("  ·  "),
    title: recordings > 1 ? `${count(scores.length, "model")} on ${recordings} tasks` : title,
    subtitle: `${start}. Judged by: ${verify ?? "the agent's exit code"}`,
    command: commandOf(comparison, run, look),
  }
  const tableHeight = HEAD + scores.length * ROW
  const heading = (x: number, label: string, anchor?: "end"): string =>
    text(x, 25, label, { size: 11, bold: true, fill: colours.muted, anchor })
  const notes = footnotes(comparison, isRepeated)
  const table = [
    box(0.5, 0.5, INNER - 1, tableHeight, { rx: 10, fill: colours.panel, stroke: colours.line }),
    heading(COLUMNS.model, "MODEL"),
    heading(COLUMNS.verdict, isRepeated ? "PASSED" : "VERDICT"),
    ...(["tokens", "cost", "wall"] as const).map((name) => heading(COLUMNS[name], name.toUpperCase(), "end")),
    ...notes.map((note, index) =>
      text(0, tableHeight + 30 + index * 21, note, { size: 13, fill: colours.muted }, INNER),
    ),
  ].join("")
  const rows = scores.map((score, index) =>
    element(
      "g",
      { transform: `translate(0 ${HEAD + (index + 0.5) * ROW})` },
      scoreRow(score, trialsOf(score), isRepeated, colours),
    ),
  )
  return {
    steps: rows.length,
    holds: [
      "the start of the prompt",
      "the command that made the comparison",
      `the verdicts, tokens and cost of ${count(scores.length, "model")}`,
    ],
    draw(lit) {
      const svg = table + rows.map((row, index) => faintUnless(index < lit, row)).join("")
      return framed(frame, { svg, height: tableHeight + 8 + notes.length * 21 }, colours)
    },
  }
}
