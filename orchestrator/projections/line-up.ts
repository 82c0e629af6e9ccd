// Lines up two runs step by step, with what differs between any two runs of the same work left out.
import { diffArrays } from "diff"
import { groupBy } from "../../spec/collections.ts"
import { asString, isObject, omit, sortedJson } from "../../spec/json.ts"
import { partText } from "../../spec/matching/question.ts"
import { pathRenames, Renames } from "../../spec/matching/renames.ts"
import { type MatchRules, maskVolatile } from "../../spec/matching/rules.ts"
import { promptOf, textOf } from "../../spec/parts.ts"
import { PLACEHOLDER } from "../../spec/placeholder.ts"
import type { Run } from "../../spec/reader.ts"
import { commandLineOf } from "./commands.ts"
import { hasFailed, type ModelExchange } from "./exchanges.ts"
import { linksOf, type ToolCall } from "./links.ts"
import { type Thread, threadsOf } from "./threads.ts"
import { callSummary } from "./timeline.ts"
import { oneLine } from "./wording.ts"

export interface Step {
  readonly seq: number
  /** Counts the run's model requests from 1. */
  readonly turn: number
  readonly kind: "prompt" | "call" | "result" | "answer"
  /** For a call or its result. */
  readonly tool?: string
  /** In a line, as it was recorded. */
  readonly summary: string
  /** In full, with what is volatile masked. */
  readonly text: string
  /** 0 for the agent itself, and more for a sub-agent. */
  readonly depth: number
}

export interface StepPair {
  readonly status: "same" | "changed" | "only-a" | "only-b"
  readonly a?: Step
  readonly b?: Step
}

const ALIGNING_MS = 2000
const ANYWHERE = { root: "/<project>", cwd: "/<project>", home: "/<home>", platform: "" }
const COMMIT = /\b[0-9a-f]{7,40}\b/g

/** Brings a run's text to a form that does not depend on where and when it ran. */
export function normaliserOf({ manifest: { place, git } }: Run, rules: MatchRules): (text: string) => string {
  const renames = new Renames(pathRenames({ ...place, cwd: place.root }, ANYWHERE))
  return (text) =>
    maskVolatile(renames.toLive(text), rules)
      .replace(PLACEHOLDER, "<secret>")
      .replace(COMMIT, (hash) => (git?.commit?.startsWith(hash) ? "<commit>" : hash))
}

/** A command's `description` is a caption that the model words anew each time. */
function inputText(call: ToolCall): string {
  const { input } = call.data
  if (!isObject(input)) return asString(input) ?? sortedJson(input)
  const fields = commandLineOf(call) ? omit(input, ["description"]) : input
  return Object.keys(fields)
    .sort()
    .map((name) => `${name}: ${typeof fields[name] === "string" ? fields[name] : sortedJson(fields[name])}`)
    .join("\n")
}

function stepsByThread(run: Run, rules: MatchRules): Map<Thread, Step[]> {
  const normalise = normaliserOf(run, rules)
  const { turns, resultOfCall } = linksOf(run.events)
  const numbers = new Map(turns.map((turn, index) => [turn, index + 1]))
  const stepsOf = (exchange: ModelExchange, depth: number): Step[] => {
    const { request, response, calls, results } = exchange
    const step = (seq: number, kind: Step["kind"], text: string, summary = text, tool?: string): Step => {
      return {
        seq,
        turn: numbers.get(exchange) ?? 0,
        kind,
        tool,
        summary: oneLine(summary.replaceAll(`${run.manifest.place.root}/`, "")),
        text: normalise(text),
        depth,
      }
    }
    const resultStep = (call: ToolCall): Step[] => {
      const result = resultOfCall.get(call.id)
      if (!result) return []
      const text = result.data.content
        .map(partText)
        .join("\n")
        .replaceAll(call.data.callId || "\0", "<call>")
      // The commits that an agent makes get other hashes each time.
      const masked = /\bgit\b/.test(commandLineOf(call) ?? "") ? text.replace(COMMIT, "<commit>") : text
      return [step(result.seq, "result", `${result.data.isError ? "[error]\n" : ""}${masked}`, text, call.data.name)]
    }
    const prompt = promptOf(request.data.added)
    // What the model says beside a call is commentary, and the moment at which a notification arrives is chance.
    const answer = calls.length === 0 && (prompt || results.length > 0) ? textOf(response?.data.content ?? []) : ""
    return [
      ...(prompt ? [step(request.seq, "prompt", prompt)] : []),
      ...calls.map((call) => step(call.seq, "call", inputText(call), callSummary(call.data), call.data.name)),
      ...calls.flatMap(resultStep),
      ...(answer && response ? [step(response.seq, "answer", answer)] : []),
    ]
  }
  const answered = (thread: Thread): ModelExchange[] => thread.turns.filter((turn) => !hasFailed(turn))
  return new Map(
    threadsOf(run.events).map((thread) => [thread, answered(thread).flatMap((turn) => stepsOf(turn, thread.depth))]),
  )
}

const keyOf = ({ kind, tool, text }: Step): string => `${kind} ${tool} ${text}`

const pairOf = (a: Step | undefined, b: Step | undefined): StepPair => ({
  status: a && b ? (keyOf(a) === keyOf(b) ? "same" : "changed") : a ? "only-a" : "only-b",
  a,
  b,
})

/** Steps that the two runs took in place of each other pair off where they are of one kind. */
function pairOff(left: readonly Step[], right: readonly Step[]): StepPair[] {
  const pairs: StepPair[] = []
  for (let [i, j] = [0, 0]; i < left.length || j < right.length; ) {
    const [a, b] = [left[i], right[j]]
    if (a && b && (a.kind === b.kind || (a.kind !== "result" && b.kind !== "result")))
      pairs.push(pairOf(left[i++], right[j++]))
    else if (a && (!b || a.kind === "call" || (a.kind === "result" && b.kind !== "call")))
      pairs.push(pairOf(left[i++], undefined))
    else pairs.push(pairOf(undefined, right[j++]))
  }
  return pairs
}

function alignSteps(left: readonly Step[], right: readonly Step[]): StepPair[] {
  const hunks = diffArrays(left.map(keyOf), right.map(keyOf), { timeout: ALIGNING_MS }) ?? []
  const pairs: StepPair[][] = []
  let [i, j, fromI, fromJ] = [0, 0, 0, 0]
  for (const { added, removed, count } of hunks) {
    if (!added && !removed) {
      pairs.push(pairOff(left.slice(fromI, i), right.slice(fromJ, j)))
      pairs.push(pairOff(left.slice(i, i + count), right.slice(j, j + count)))
      ;[fromI, fromJ] = [i + count, j + count]
    }
    if (!added) i += count
    if (!removed) j += count
  }
  return [...pairs, pairOff(left.slice(fromI), right.slice(fromJ))].flat()
}

/** Threads run side by side and start in any order, so those with the same opening go together first. */
function pairThreads(left: readonly Step[][], right: readonly Step[][]): [Step[], Step[]][] {
  const opening = ([first]: readonly Step[]): string => (first ? keyOf(first) : "")
  const byOpening = groupBy(right, opening)
  const twins = left.map((steps) => byOpening.get(opening(steps))?.shift())
  const matched = new Set(twins)
  const spare = right.filter((steps) => !matched.has(steps))
  const pairs = left.map((steps, index): [Step[], Step[]] => [steps, twins[index] ?? spare.shift() ?? []])
  return [...pairs, ...spare.map((steps): [Step[], Step[]] => [[], steps])]
}

/** In the order of the first run. The first pair that is not `same` is where the two part. */
export function lineUp(a: Run, b: Run, rules: MatchRules): StepPair[] {
  const threads = pairThreads([...stepsByThread(a, rules).values()], [...stepsByThread(b, rules).values()])
  const placed = threads.flatMap(([left, right]) => {
    let at = left[0]?.seq ?? right[0]?.seq ?? 0
    return alignSteps(left, right).map((pair) => {
      at = Math.max(at, pair.a?.seq ?? at)
      return { pair, at }
    })
  })
  return placed.sort((x, y) => x.at - y.at).map(({ pair }) => pair)
}
