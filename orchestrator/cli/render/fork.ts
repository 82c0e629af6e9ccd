import { someOf } from "../../../spec/collections.ts"
import { promptTokens } from "../../../spec/usage.ts"
import type { ForkResult, Verdict } from "../../api/index.ts"
import { count, dollars } from "../../projections/units.ts"
import { blockedText } from "./blocked.ts"
import { detailLines } from "./replay.ts"
import { bold, dim, green, red, type Styled, type Text, yellow } from "./text.ts"

const VERIFY_LINES = 20
const NAMED_FILES = 5

export const verdictText = (verdict: Verdict): Styled => ({ pass: green, fail: red, error: yellow })[verdict](verdict)

export const tokenCount = (tokens: ForkResult["tokens"]): number => promptTokens(tokens) + tokens.output

export function wallTime(ms: number): string {
  const seconds = Math.round(ms / 1000)
  return seconds < 60
    ? `${(ms / 1000).toFixed(1)}s`
    : `${Math.floor(seconds / 60)}m${String(seconds % 60).padStart(2, "0")}s`
}

export const someFiles = (paths: readonly string[]): string => someOf(paths, NAMED_FILES)

function cursorText({ from, requestedFrom }: ForkResult): string {
  if (requestedFrom === null || requestedFrom === from) return `checkpoint ${from}`
  return `checkpoint ${from} (${requestedFrom > from ? `the nearest before ${requestedFrom}` : "the first"})`
}

const field = (name: string, isShown: boolean, value: string): Text => (isShown ? [`  ${name.padEnd(9)}${value}`] : [])

export function forkText(result: ForkResult): Text {
  const { verdict, reason, verify, filesReset, filesChanged, editedTests, dropped, runId, parentRunId } = result
  const output = verify && verdict !== "pass" ? verify.output.trimEnd().split("\n").slice(-VERIFY_LINES) : []
  const spent = `${count(tokenCount(result.tokens), "token")}, cost ${dollars(result.cost)}, ${wallTime(result.wallMs)}`
  return [
    ...result.details.flatMap(detailLines),
    ...blockedText(result.blocked),
    ...output.filter(Boolean).map((line) => dim(`  | ${line}`)),
    [`Fork of ${parentRunId} at ${cursorText(result)} on `, bold(result.model), ": ", verdictText(verdict)],
    ...(reason ? [`  ${reason}`] : []),
    ...(editedTests.length > 0 ? [yellow(`  It edited the tests: ${someFiles(editedTests)}`)] : []),
    ...field("prefix", true, `${count(result.replayed, "turn")} from the recording, ${result.divergences} diverged`),
    ...field("reset", filesReset.length > 0, `${someFiles(filesReset)} (set to the checkpoint)`),
    ...field("live", true, `${count(result.turns, "turn")}, ${spent}`),
    ...field("stopped", result.stopped !== null && verdict === "pass", `at --${result.stopped}`),
    ...field("changed", true, someFiles(filesChanged) || "no file"),
    ...field(
      "verify",
      verdict !== "error",
      verify ? `${verify.command}: exit ${verify.exitCode}` : "none, so the verdict is the agent's exit code",
    ),
    ...dropped.flatMap((what) => field("dropped", true, what)),
    ...field("run", true, `${runId} (${result.isolation})`),
    dim(`Next: orca diff ${parentRunId} ${runId}`),
  ]
}
