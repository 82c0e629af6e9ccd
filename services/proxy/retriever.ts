// Finds the recorded answer to an embeddings or rerank call: whole where it can, else input by input. No I/O here.
import { groupBy, pushTo } from "../../spec/collections.ts"
import { pathnameOf } from "../../spec/dialects/index.ts"
import { asObject, type JsonObject, parseJson } from "../../spec/json.ts"
import { hasPlaceholder, PLACEHOLDER, sameButForSecrets } from "../../spec/placeholder.ts"
import { type Answer, answersIn, callKey, inputKeys, joinAnswers } from "../../spec/retrieval/batches.ts"
import { type RetrievalRule, retrievalRuleAt } from "../../spec/retrieval/rules.ts"
import type { RetrievalEntry, TapeEntry } from "../../spec/tape.ts"
import type { Call } from "./exchange.ts"
import type { Match } from "./player.ts"

interface Recorded {
  readonly entry: RetrievalEntry
  readonly rule: RetrievalRule
  readonly body: JsonObject
}

const placeOf = ({ route, path }: Pick<Call, "route" | "path">): string => `${route} ${pathnameOf(path)}\n`

const hasSucceeded = ({ response }: TapeEntry): boolean => response.status === 200 && response.ending === "complete"

/** Hands out what was recorded under a key in recorded order, and then the last again: these answers do not change. */
class Shelf<Item> {
  /** `start` is the text before the first placeholder, which rules out most keys at little cost. */
  readonly #redacted: { key: string; start: string }[]

  constructor(private readonly items: Map<string, Item[]>) {
    this.#redacted = [...items.keys()]
      .filter(hasPlaceholder)
      .map((key) => ({ key, start: key.slice(0, key.search(PLACEHOLDER)) }))
  }

  find(live: string): Item[] | undefined {
    if (this.items.has(live)) return this.items.get(live)
    const found = this.#redacted.find(({ key, start }) => live.startsWith(start) && sameButForSecrets(key, live))
    return found && this.items.get(found.key)
  }

  static take<Item>(items: Item[]): Item {
    return (items.length > 1 ? items.shift() : items[0]) as Item
  }
}

export class Retriever {
  readonly #recorded: Recorded[]
  readonly #calls: Shelf<Recorded>
  readonly #served = new Set<TapeEntry>()
  /** Most replays never need it, and it means parsing every vector. */
  #inputs?: Shelf<Answer & { entry: TapeEntry }>

  constructor(
    entries: readonly RetrievalEntry[],
    added: readonly RetrievalRule[] | undefined,
    private readonly toRecorded: (text: string) => string,
  ) {
    this.#recorded = entries.flatMap((entry) => {
      const rule = retrievalRuleAt("POST", entry.path, added)
      return rule ? [{ entry, rule, body: asObject(parseJson(entry.asked)) }] : []
    })
    this.#calls = new Shelf(groupBy(this.#recorded, ({ entry, body, rule }) => placeOf(entry) + callKey(body, rule)))
  }

  match(call: Call, body: JsonObject, rule: RetrievalRule): Match {
    const place = placeOf(call)
    const same = this.#calls.find(place + this.toRecorded(callKey(body, rule)))
    const whole = same && Shelf.take(same).entry
    if (whole && (hasSucceeded(whole) || !this.#served.has(whole))) {
      this.#served.add(whole)
      return { entry: whole, learned: [] }
    }
    const keys = inputKeys(body, rule)
    if (!keys || !rule.batch) return { miss: `the recording has no ${rule.name} call with this body.` }
    const found = keys.map((key) => this.#inputShelf().find(place + this.toRecorded(key)))
    const missing = found.flatMap((answers, index) => (answers ? [] : [index + 1]))
    if (missing.length > 0) {
      const which = `${missing.length} of its ${keys.length} inputs, of which the first is number ${missing[0]}`
      return { miss: `the recording has no ${rule.name} with this model and these settings for ${which}.` }
    }
    const answers = found.map((candidates) => Shelf.take(candidates ?? []))
    const { entry } = answers[0] as (typeof answers)[number]
    const response = { ...entry.response, body: JSON.stringify(joinAnswers(answers, rule.batch)), timing: [] }
    return {
      entry: { ...entry, response },
      learned: [],
      regroupedFrom: [...new Set(answers.map((answer) => answer.entry.id))],
    }
  }

  #inputShelf(): Shelf<Answer & { entry: TapeEntry }> {
    if (this.#inputs) return this.#inputs
    const byInput = new Map<string, (Answer & { entry: TapeEntry })[]>()
    for (const { entry, rule, body } of this.#recorded) {
      const keys = hasSucceeded(entry) ? (inputKeys(body, rule) ?? []) : []
      const answers =
        rule.batch && keys.length > 0 && answersIn(parseJson(entry.response.body), keys.length, rule.batch)
      for (const [input, answer] of (answers || []).entries())
        pushTo(byInput, placeOf(entry) + keys[input], { ...answer, entry })
    }
    this.#inputs = new Shelf(byInput)
    return this.#inputs
  }
}
