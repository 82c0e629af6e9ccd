// Compares a request with its twin in another run.

import { perObject, sortedJson } from "../../spec/json.ts"
import { slotsOf } from "../../spec/matching/question.ts"
import { pathRenames, Renames } from "../../spec/matching/renames.ts"
import { type MatchRules, maskVolatile } from "../../spec/matching/rules.ts"
import { sameButForSecrets, untagged } from "../../spec/placeholder.ts"
import type { Run } from "../../spec/reader.ts"
import { BodyComparer } from "./body-comparer.ts"
import { type Exchange, isModelExchange, type ModelExchange, noveltyOf } from "./exchanges.ts"
import { textDiff } from "./text-diff.ts"

export interface Difference {
  /** Such as "the system prompt" or "the result of Bash". */
  readonly what: string
  readonly diff: string
}

export interface Grade {
  readonly grade: "exact" | "equivalent" | "divergence"
  readonly differences: readonly Difference[]
}

const SETUP = {
  system: { what: "the system prompt", text: (exchange: ModelExchange) => noveltyOf(exchange).system.join("\n") },
  tools: {
    what: "the tools",
    text: (exchange: ModelExchange) => sortedJson(noveltyOf(exchange).tools, 1).replaceAll("\\n", "\n"),
  },
  params: { what: "the parameters", text: (exchange: ModelExchange) => sortedJson(noveltyOf(exchange).params, 1) },
} as const

function slotTitle(slot: string, { results }: ModelExchange): string {
  if (slot === "context") return "the context that the agent added"
  if (slot === "history") return "the earlier conversation"
  const result = results.find(({ data }) => slot === `result ${data.callId}`)
  return `the result of ${result?.data.name ?? "a tool"}`
}

export class Grader {
  readonly #renames: Renames
  readonly #bodies: BodyComparer
  /** A system prompt is compared once, however many requests inherit it. */
  readonly #setupDifferences = perObject((_request: object) => new Map<string, Difference[]>())

  constructor(
    recorded: Run,
    live: Run,
    private readonly rules: MatchRules,
  ) {
    this.#renames = new Renames(pathRenames(recorded.manifest.place, live.manifest.place))
    this.#bodies = new BodyComparer(recorded.events, live.events)
  }

  grade(recorded: Exchange, live: Exchange): Grade {
    const differences = isModelExchange(recorded) && isModelExchange(live) ? this.#differences(recorded, live) : []
    if (differences.length > 0) return { grade: "divergence", differences }
    return { grade: this.#bodies.areSame(recorded.request, live.request) ? "exact" : "equivalent", differences }
  }

  /** Nothing when the two differ only in what is volatile. */
  compare(what: string, recorded: string, live: string): Difference[] {
    if (recorded === live) return []
    const before = untagged(maskVolatile(recorded, this.rules))
    const after = untagged(maskVolatile(this.#renames.toRecorded(live), this.rules))
    return sameButForSecrets(before, after) ? [] : [{ what, diff: textDiff(before, after) }]
  }

  #differences(recorded: ModelExchange, live: ModelExchange): Difference[] {
    const [before, after] = [slotsOf(noveltyOf(recorded)), slotsOf(noveltyOf(live))]
    return [
      ...this.compare("the model", recorded.request.data.model, live.request.data.model),
      ...(["system", "tools", "params"] as const).flatMap((field) => this.#compareSetup(field, recorded, live)),
      ...[...new Set([...before.keys(), ...after.keys()])].flatMap((slot) =>
        this.compare(slotTitle(slot, recorded), before.get(slot) ?? "", after.get(slot) ?? ""),
      ),
    ]
  }

  #compareSetup(field: keyof typeof SETUP, recorded: ModelExchange, live: ModelExchange): Difference[] {
    const known = this.#setupDifferences(recorded.stated[field])
    const name = `${field} ${live.stated[field].id}`
    const { what, text } = SETUP[field]
    const differences = known.get(name) ?? this.compare(what, text(recorded), text(live))
    known.set(name, differences)
    return differences
  }
}
