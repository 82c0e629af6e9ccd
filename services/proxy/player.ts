// Finds the recorded answer to a live request, and rebinds what has been renamed in it. No I/O here.
import { groupBy } from "../../spec/collections.ts"
import { askedByCall, askedIn, fingerprintOf, loosen, slotsOf } from "../../spec/matching/question.ts"
import { learnRenames, type Rename, Renames } from "../../spec/matching/renames.ts"
import { type MatchRules, maskVolatile } from "../../spec/matching/rules.ts"
import { fillPlaceholders, hasPlaceholder, sameButForSecrets } from "../../spec/placeholder.ts"
import type { Tape, TapeEntry } from "../../spec/tape.ts"
import { fromStored } from "../../spec/wire/encoding.ts"
import { rewriteBody } from "../../spec/wire/rewrite.ts"
import type { Call } from "./exchange.ts"
import { explainMiss } from "./miss.ts"
import type { Reading } from "./reading.ts"
import { Retriever } from "./retriever.ts"

export type Match =
  | { readonly entry: TapeEntry; readonly learned: readonly Rename[]; readonly regroupedFrom?: readonly string[] }
  | { readonly entry?: undefined; readonly nearest?: TapeEntry; readonly spent?: TapeEntry; readonly miss: string }

/** The lineage of a conversation that has left the tape. No entry follows it. */
const OFF_TAPE = "live"

export class Player {
  readonly renames: Renames
  readonly #byLineage: Map<string, TapeEntry[]>
  readonly #byKey: Map<string, TapeEntry[]>
  readonly #retriever: Retriever
  readonly #used = new Set<TapeEntry>()
  readonly #startedAt = Date.now()

  constructor(
    private readonly tape: Tape,
    private readonly rules: MatchRules,
  ) {
    this.renames = new Renames(tape.renames)
    this.#retriever = new Retriever(tape.retrieval, rules.retrieval, (text) => this.renames.toRecorded(text))
    this.#byLineage = groupBy(tape.entries, (entry) => entry.after)
    this.#byKey = groupBy(tape.entries, (entry) => `${entry.after}\n${entry.asked}`)
  }

  match(call: Call, reading: Reading): Match {
    if (reading.retrieval) return this.#retriever.match(call, reading.pooled.json ?? {}, reading.retrieval)
    const parent = reading.model?.position.parent
    const after = parent ? (parent.tag.lineage ?? OFF_TAPE) : ""
    const liveAsked = reading.model
      ? askedIn(reading.model.novelty, parent !== undefined)
      : askedByCall(call.method, call.path, reading.text ?? "")
    const asked = this.renames.toRecorded(liveAsked)
    const fitting = this.#fitting(after, asked)
    const unused = fitting.filter((entry) => !this.#used.has(entry))
    // A housekeeping answer is as good the second time.
    const entry = this.#closest(unused, reading) ?? (reading.housekeeping ? fitting.at(-1) : undefined)
    if (!entry) {
      const waiting = (candidate: TapeEntry): boolean => !this.#used.has(candidate) && !candidate.housekeeping
      const siblings = (this.#byLineage.get(after) ?? []).filter(waiting)
      const spent = fitting.at(-1)
      return { spent, ...explainMiss({ asked, spent, siblings, next: this.tape.entries.find(waiting) }) }
    }
    this.#used.add(entry)
    return { entry, learned: this.#learn(entry, asked, reading) }
  }

  bodyOf({ response }: TapeEntry): Buffer {
    if (response.base64 || this.renames.isEmpty) return fromStored(response.body, response.base64)
    return Buffer.from(rewriteBody(response.body, response.headers["content-type"], this.renames.findRecorded))
  }

  #fitting(after: string, asked: string): TapeEntry[] {
    const same = this.#byKey.get(`${after}\n${asked}`) ?? []
    if (same.some((entry) => !this.#used.has(entry))) return same
    const loose = loosen(asked, this.#startedAt, after !== "")
    return (this.#byLineage.get(after) ?? []).filter(
      (entry) =>
        sameButForSecrets(entry.asked, asked) ||
        (loose !== asked && sameButForSecrets(loosen(entry.asked, this.tape.recordedAt, after !== ""), loose)),
    )
  }

  /** The first in recorded order, unless a later one is more like the request in what else it sent. */
  #closest(candidates: readonly TapeEntry[], { model }: Reading): TapeEntry | undefined {
    if (candidates.length < 2 || !model) return candidates[0]
    const live = fingerprintOf(model.novelty, (text) => maskVolatile(this.renames.toRecorded(text), this.rules)).split(
      " ",
    )
    const likeness = (entry: TapeEntry): number => live.filter((part) => entry.fingerprint.includes(part)).length
    return candidates.reduce((best, entry) => (likeness(entry) > likeness(best) ? entry : best))
  }

  #learn(entry: TapeEntry, asked: string, { model }: Reading): Rename[] {
    const inQuestion = hasPlaceholder(entry.asked) ? [...(fillPlaceholders(entry.asked, asked) ?? [])] : []
    const recorded = Object.entries(entry.sent)
    const live = model && recorded.length > 0 ? slotsOf(model.novelty) : undefined
    const inSlots = recorded.flatMap(([slot, text]) => {
      const twin = slot === "system" ? model?.novelty.system.join("\n") : live?.get(slot)
      return twin === undefined ? [] : learnRenames(text, this.renames.toRecorded(twin), this.rules)
    })
    return [...inQuestion, ...inSlots].filter((rename) => this.renames.add(rename))
  }
}
