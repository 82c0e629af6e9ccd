// What counts as a test file and a test command, and how the commands of a run came out.
import type { TraceEvent } from "../../spec/events.ts"
import { perObject } from "../../spec/json.ts"
import { textOf } from "../../spec/parts.ts"
import { commandLineOf } from "./commands.ts"
import { linksOf, type ToolCall } from "./links.ts"
import { type SimpleCommand, simpleCommands } from "./shell-words.ts"
import { outputOf } from "./texts.ts"

const TEST_FOLDER = /(^|\/)(tests?|__tests__|__snapshots__|e2e)\//i
const TEST_NAME =
  /(^|\/)(test[_-][^/]*|tests?\.\w+|conftest\.py|[^/]*[._-](test|spec|cy)s?\.\w+|[^/]*[a-z](Tests?|Spec|IT)\.(java|kt|cs|scala|swift|php))$/

export const isTestFile = (path: string): boolean => TEST_FOLDER.test(path) || TEST_NAME.test(path)

const RUNNER = /^(vitest|jest|mocha|ava|tap|pytest|py\.test|unittest|tox|nox|rspec|phpunit|pest|ctest|bats|nextest)$/
const TASK_TOOL =
  /^(npm|pnpm|yarn|bun|deno|cargo|go|make|just|task|mix|dotnet|swift|zig|dart|flutter|mvnw?|gradlew?|sbt|bazel|rake|rails|composer|playwright|manage\.py)$/
const LAUNCHER = /^(npx|bunx|uvx?|poetry|pipenv|pdm|hatch|bundle|python[\d.]*|node|tsx|ruby|php|(ba|z)?sh)$/
const TEST_SCRIPT = /^(run[_-]?)?tests?\.\w+$/

function runsTests({ program, args }: SimpleCommand): boolean {
  if (args.some((arg) => /^--(version|help|collect-only)$/.test(arg))) return false
  if (RUNNER.test(program) || TEST_SCRIPT.test(program) || (program.includes(".") && isTestFile(program))) return true
  const [next = "", ...rest] = args.filter((arg) => !/^(-.*|run|exec)$/.test(arg))
  const isTask = TASK_TOOL.test(program)
  if (isTask && /^(install|i|add|remove|get)$/.test(next)) return false
  if (isTask && [next, ...rest].some((word) => /^(t|tests?([:_-][\w:-]+)?)$/.test(word))) return true
  if (!isTask && !LAUNCHER.test(program)) return false
  if (args.includes("--test")) return true
  return (!isTask && isTestFile(next)) || runsTests({ program: next.split("/").at(-1) ?? "", args: rest, outputs: [] })
}

export const isTestCommand = (line: string): boolean =>
  /test|spec|mocha|ava|tap|[tn]ox|unit|[jp]est|bats| t\b/.test(line) && simpleCommands(line).some(runsTests)

/** A command that ran to its end, whether the shell layer saw it or only the model's tool result tells of it. */
export interface CommandRun {
  readonly line: string
  /** Its `shell.result`, or failing that its `tool.result`. */
  readonly end: TraceEvent
  readonly call?: ToolCall
  readonly failed: boolean
  readonly isTest: boolean
}

const REPORTED_EXIT = /(?:^(?:Process |Command )?|")exit(?:ed with)?[ _]code"?:? ?(\d+)/gim
const STILL_RUNNING = /"session_id"|running (?:with session|in background)/
const FAILED_TESTS = /^(?:[#ℹ] fail [1-9]|(?:--- )?FAIL(?:ED)?\b)|(?<![\w.])[1-9]\d* (?:failed|failing)\b/m

/** `npm test | tail` exits 0 whatever the tests did, so their own summary is read too. */
function commandRun(line: string, end: TraceEvent, exitedBadly: boolean, output: () => string): CommandRun {
  const isTest = isTestCommand(line)
  const hidesExit = isTest && /[|;\n]/.test(line)
  return { line, end, isTest, failed: exitedBadly || (hidesExit && FAILED_TESTS.test(output())) }
}

/** In the order in which they ended. */
export const commandRunsOf = perObject((events: readonly TraceEvent[]): CommandRun[] => {
  const { commands, turns, commandsOfCall, resultOfCall } = linksOf(events)
  const seen = commands.flatMap(({ command, result, call }) => {
    if (!result || result.data.exitCode === null) return []
    const output = (): string => `${result.data.stdout ?? ""}\n${result.data.stderr ?? ""}`
    return [{ ...commandRun(command.data.command, result, result.data.exitCode !== 0, output), call }]
  })
  const told = turns
    .flatMap(({ calls }) => calls)
    .flatMap((call) => {
      const result = resultOfCall.get(call.id)
      const line = commandsOfCall.has(call.id) ? undefined : commandLineOf(call)
      if (!line || !result) return []
      const output = textOf(result.data.content)
      const exitCodes = [...output.matchAll(REPORTED_EXIT)].map(([, code]) => Number(code))
      // With no exit code, an error is a command that the agent refused to run.
      if (exitCodes.length === 0 && (result.data.isError || STILL_RUNNING.test(output))) return []
      return [{ ...commandRun(line, result, exitCodes.some(Boolean), () => outputOf(result.data.content)), call }]
    })
  return [...seen, ...told].sort((a, b) => a.end.clock - b.end.clock)
})

/** The last run of the tests, if it failed. */
export function testsLeftFailing(events: readonly TraceEvent[]): CommandRun | undefined {
  const last = commandRunsOf(events).findLast(({ isTest }) => isTest)
  return last?.failed ? last : undefined
}
