// Takes a batch apart into one answer for each input, and puts answers together into another batch.
import { asNumber, asObject, isObject, type JsonObject, omit, sortedJson } from "../json.ts"
import type { RetrievalBatch, RetrievalRule } from "./rules.ts"

type Path = readonly string[]

export interface Answer {
  /** The response that it came in. */
  readonly response: JsonObject
  readonly position: number
  readonly batchSize: number
}

const valueAt = (object: unknown, path: Path): unknown => path.reduce((value, key) => asObject(value)[key], object)

const withValue = (object: unknown, [key, ...rest]: Path, value: unknown): unknown =>
  key === undefined ? value : { ...asObject(object), [key]: withValue(asObject(object)[key], rest, value) }

function listsIn(response: JsonObject, { answers }: RetrievalBatch): Path[] {
  const expand = (paths: Path[], key: string): Path[] =>
    paths.flatMap((path) =>
      (key === "*" ? Object.keys(asObject(valueAt(response, path))) : [key]).map((name) => [...path, name]),
    )
  return answers
    .flatMap((pattern) => pattern.split(".").reduce(expand, [[]]))
    .filter((path) => Array.isArray(valueAt(response, path)))
}

export const callKey = (body: JsonObject, rule: RetrievalRule): string => sortedJson(omit(body, rule.ignore ?? []))

/** Undefined when the call cannot be taken apart. */
export function inputsIn(body: JsonObject, { batch }: RetrievalRule): readonly unknown[] | undefined {
  const given = batch && body[batch.inputs]
  if (!batch || !given || (batch.unless && body[batch.unless])) return undefined
  // A list of numbers is the tokens of one input.
  const inputs = Array.isArray(given) && typeof given[0] !== "number" ? given : [given]
  return inputs.length > 0 ? inputs : undefined
}

/** One key for each input, with the rest of the request in it. */
export function inputKeys(body: JsonObject, rule: RetrievalRule): string[] | undefined {
  const rest = callKey(omit(body, [rule.batch?.inputs ?? ""]), rule)
  return inputsIn(body, rule)?.map((input) => `${rest}\n${sortedJson(input)}`)
}

/** In the order of the inputs. Undefined unless the response has exactly one answer for each. */
export function answersIn(response: unknown, batchSize: number, batch: RetrievalBatch): Answer[] | undefined {
  if (!isObject(response)) return undefined
  const lists = listsIn(response, batch).map((path) => valueAt(response, path) as unknown[])
  const [first] = lists
  if (!first || lists.some((list) => list.length !== batchSize)) return undefined
  const { index } = batch
  const positions = new Map(first.map((answer, position) => [index ? asObject(answer)[index] : position, position]))
  const answers = first.flatMap((_, input) => {
    const position = positions.get(input)
    return position === undefined ? [] : [{ response, position, batchSize }]
  })
  return answers.length === batchSize ? answers : undefined
}

function usageOf(answers: readonly Answer[], path: Path): JsonObject {
  const share = (name: string): number =>
    answers.reduce(
      (sum, { response, batchSize }) => sum + (asNumber(valueAt(response, [...path, name])) ?? 0) / batchSize,
      0,
    )
  const counts = Object.entries(asObject(valueAt(answers[0]?.response, path)))
  return Object.fromEntries(
    counts.map(([name, count]) => [name, typeof count === "number" ? Math.round(share(name)) : count]),
  )
}

export function joinAnswers(answers: readonly Answer[], batch: RetrievalBatch): unknown {
  const first = answers[0]?.response ?? {}
  const joined = listsIn(first, batch).reduce<unknown>((body, path) => {
    const list = answers.map(({ response, position }, input) => {
      const answer = (valueAt(response, path) as unknown[] | undefined)?.[position]
      return batch.index && isObject(answer) ? { ...answer, [batch.index]: input } : answer
    })
    return withValue(body, path, list)
  }, first)
  const usage = batch.usage?.split(".")
  return usage && valueAt(first, usage) ? withValue(joined, usage, usageOf(answers, usage)) : joined
}
