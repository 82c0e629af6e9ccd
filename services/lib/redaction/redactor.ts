import { createHmac } from "node:crypto"
import type { RedactionConfig } from "../../../spec/bus.ts"
import { hasPlaceholder, mayHoldSpaces, PLACEHOLDER, placeholder } from "../../../spec/placeholder.ts"
import type { Edit, Finder } from "../../../spec/wire/edits.ts"
import { detect } from "./detect.ts"
import { detached, type Hit, inOrder, type Stretch } from "./hit.ts"
import { NAMING_FIELD, SIGNED_FIELD } from "./names.ts"
import { compilePattern, patternHits, scrubHits, spellings } from "./patterns.ts"
import { ValueIndex } from "./value-index.ts"

/** Past this many, a value is still replaced where a rule finds it, but is not looked for elsewhere. */
const MOST_REMEMBERED = 500_000
/** A shorter credential may be a dummy that a model also thinks of. */
const SHORTEST_CERTAIN = 12

/**
 * Where a text comes from: `sent` to the model, written by the `model`, returned by some other `server`, or `local`
 * to the user's machine. In `files`, which a scrub rewrites, looking random is not enough.
 */
export type Side = "sent" | "model" | "server" | "local" | "files"

/**
 * A replay must serve what the model wrote, and can put back only what the agent sends again. So a suspect value that
 * was only `seen` on this machine, and never `sent`, is the model's own invention when it writes it: `harmless`.
 */
export interface Memory {
  readonly value: string
  readonly rule: string
  readonly standing: "certain" | "sent" | "seen" | "harmless"
  readonly isReplaced?: boolean
}

/** Too unusual to turn up by chance, so it is replaced wherever it stands. */
const isDistinctive = (value: string): boolean =>
  new Set(value.slice(0, 64)).size >= 4 && value.length >= (/\d/.test(value) && /\D/.test(value) ? 8 : 16)

/** A placeholder's label tells matching whether it may stand for several words. */
const labelOf = ({ rule, value }: Memory): string => (/\s/.test(value) && !mayHoldSpaces(rule) ? "phrase" : rule)

const placeholdersIn = (text: string): Stretch[] =>
  Array.from(text.matchAll(PLACEHOLDER), ({ 0: name, index }) => ({ start: index, end: index + name.length }))

/** Finds secrets in decoded text, and remembers them, since one that a rule found here may stand bare elsewhere. */
export class Redactor {
  readonly #key: string
  readonly #patterns: readonly RegExp[]
  readonly #scrubbed: readonly RegExp[]
  readonly #memories = new Map<string, Memory>()
  readonly #index = new ValueIndex()
  #news: Memory[] = []

  constructor(
    { key, secrets, patterns = [], allow = [], scrubbed = [] }: RedactionConfig & { scrubbed?: readonly RegExp[] },
    earlier: readonly Memory[] = [],
  ) {
    this.#key = key
    this.#scrubbed = scrubbed
    this.#patterns = patterns.map(compilePattern)
    for (const value of allow) this.#remember({ value, rule: "allowed", standing: "harmless" })
    for (const secret of secrets) this.learn(secret)
    for (const memory of earlier) this.#remember(memory)
    this.#news = []
  }

  /** How many different values each rule has replaced. */
  get counts(): Record<string, number> {
    const counts: Record<string, number> = {}
    for (const { rule, isReplaced } of this.#memories.values()) if (isReplaced) counts[rule] = (counts[rule] ?? 0) + 1
    return counts
  }

  /** After a pass that was only for learning. */
  forgetCounts(): void {
    for (const [value, memory] of this.#memories) this.#memories.set(value, { ...memory, isReplaced: false })
  }

  /** Grows when a text that has been redacted already may hold a secret after all. */
  get knownCount(): number {
    return this.#index.size
  }

  /** What has been learned since the last call, for a successor to start from. */
  takeNews(): Memory[] {
    return this.#news.splice(0)
  }

  /** Takes note of one of this run's own credentials. */
  learn(secret: string): void {
    const standing = secret.length >= SHORTEST_CERTAIN ? "certain" : "seen"
    if (hasPlaceholder(secret) || (standing === "seen" && !isDistinctive(secret))) return
    for (const value of spellings(secret)) {
      if (!this.#memories.has(value)) this.#remember({ value, rule: "credential", standing })
    }
  }

  /** The first rule that found a value names it for the whole run. */
  placeholderFor(rule: string, value: string): string {
    const memory = this.#memories.get(value) ?? { value, rule, standing: "seen" }
    if (!memory.isReplaced) this.#remember({ ...memory, isReplaced: true })
    return placeholder(labelOf(memory), createHmac("sha256", this.#key).update(value).digest("hex").slice(0, 8))
  }

  /** Applies the rules, and what is remembered. */
  finder(side: Side): Finder {
    return (text, field = "") => {
      if (text.length < 4 || (SIGNED_FIELD.test(field) && !/\s/.test(text))) return this.scrubFinder(text)
      const suspects = [...patternHits(text, this.#patterns, "custom"), ...detect(text, field)]
      const hits = suspects.filter((hit) => this.#weigh(hit, text.slice(hit.start, hit.end), side, field))
      return this.#edits(text, [...scrubHits(text, this.#scrubbed), ...hits, ...this.#known(text, side)])
    }
  }

  /** Applies only what the user asked to have scrubbed, which no field is spared from. */
  readonly scrubFinder: Finder = (text) => this.#edits(text, scrubHits(text, this.#scrubbed))

  /** Applies only what is remembered. */
  knownFinder(side: Side): Finder {
    return (text, field = "") => (SIGNED_FIELD.test(field) ? [] : this.#edits(text, this.#known(text, side)))
  }

  #known(text: string, side: Side): Hit[] {
    return this.#index
      .find(text)
      .map(({ start, value }) => ({ start, end: start + value.length, rule: this.#memories.get(value)?.rule ?? "" }))
      .filter((hit) => this.#weigh(hit, text.slice(hit.start, hit.end), side, ""))
  }

  /** Whether a hit is a secret on this side. */
  #weigh({ rule, isCertain }: Hit, value: string, side: Side, field: string): boolean {
    const before = this.#memories.get(value)
    if (before?.rule === "allowed" || (hasPlaceholder(value) && !isCertain)) return false
    const isDoubtful = rule === "random" || isCertain === false || !isDistinctive(value)
    if (side === "files" && !isCertain && before?.standing !== "certain" && isDoubtful) return false
    const standing = isCertain ? "certain" : standingAfter(before?.standing, rule, side, field)
    if (standing && standing !== before?.standing) {
      const first = before && before.standing !== "harmless" ? before : { rule }
      const all = standing === "harmless" ? [value] : spellings(value)
      for (const spelling of all) this.#remember({ ...first, value: spelling, standing })
    }
    return standing !== undefined && standing !== "harmless"
  }

  #remember(memory: Memory): void {
    const before = this.#memories.get(memory.value)
    if (!before && this.#memories.size >= MOST_REMEMBERED) return
    const value = before?.value ?? detached(memory.value)
    const isSought = (known?: Memory): boolean =>
      known !== undefined &&
      known.standing !== "harmless" &&
      (isDistinctive(value) || (known.standing === "certain" && value.length >= SHORTEST_CERTAIN))
    if (isSought(memory) && !isSought(before)) this.#index.add(value)
    const kept = { ...memory, value }
    this.#memories.set(value, kept)
    this.#news.push(kept)
  }

  /** Of two hits that overlap, the later one keeps what sticks out. A placeholder is never redacted again. */
  #edits(text: string, hits: Hit[]): Edit[] {
    if (hits.length === 0) return []
    const edits: Edit[] = []
    let covered = 0
    for (const hit of inOrder<Stretch & Partial<Hit>>([...placeholdersIn(text), ...hits])) {
      const start = Math.max(hit.start, covered)
      if (hit.end <= start) continue
      if (hit.rule) edits.push({ start, end: hit.end, text: this.placeholderFor(hit.rule, text.slice(start, hit.end)) })
      covered = hit.end
    }
    return edits
  }
}

/** Undefined for a new value that is neither a secret nor worth remembering. */
function standingAfter(
  before: Memory["standing"] | undefined,
  rule: string,
  side: Side,
  field: string,
): Memory["standing"] | undefined {
  if (before === "certain" || before === "harmless" || before === "sent") return before
  if (side === "model") return "harmless"
  if (!before && rule === "random" && NAMING_FIELD.test(field)) return undefined
  // A server's prose may be a model's, in an API that no dialect reads. Its fields, such as `access_token`, count.
  if (!before && side === "server" && (rule === "random" || (field !== "" && rule !== "named-value"))) return undefined
  return side === "sent" ? "sent" : "seen"
}
