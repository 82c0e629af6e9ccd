import { createHmac } from "node:crypto"
import type { RedactionConfig } from "../../../spec/bus.ts"
import { placeholder } from "../../../spec/placeholder.ts"
import type { Edit, Finder } from "../../../spec/wire/edits.ts"
import { isEncodedPayload, KEY_SHAPES, PROTOCOL_FIELD } from "./rules.ts"

/** A shorter credential is a dummy, and would match ordinary words. */
const SHORTEST_SECRET = 12
const SHAPES = new RegExp(KEY_SHAPES.map((rule) => `(${rule.pattern})`).join("|"), "g")

interface Hit {
  readonly start: number
  readonly end: number
  readonly rule: string
}

/** Finds secrets in decoded text, and counts what it found by rule. */
export class Redactor {
  readonly counts: Record<string, number> = {}
  readonly #key: string
  readonly #known = new Set<string>()

  constructor({ key, secrets }: RedactionConfig) {
    this.#key = key
    for (const secret of secrets) this.learn(secret)
  }

  learn(secret: string): void {
    if (secret.length >= SHORTEST_SECRET) this.#known.add(secret)
  }

  placeholderFor(rule: string, secret: string): string {
    this.counts[rule] = (this.counts[rule] ?? 0) + 1
    return placeholder(rule, createHmac("sha256", this.#key).update(secret).digest("hex").slice(0, 8))
  }

  readonly find: Finder = (text, key = "") => {
    if (text.length < SHORTEST_SECRET || PROTOCOL_FIELD.test(key) || isEncodedPayload(text)) return []
    const edits: Edit[] = []
    for (const { start, end, rule } of this.#hits(text).sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start < (edits.at(-1)?.end ?? 0)) continue
      edits.push({ start, end, text: this.placeholderFor(rule, text.slice(start, end)) })
    }
    return edits
  }

  #hits(text: string): Hit[] {
    const hits = [...text.matchAll(SHAPES)].map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      rule: KEY_SHAPES[match.indexOf(match[0], 1) - 1]?.name ?? "key",
    }))
    for (const secret of this.#known) {
      for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
        hits.push({ start, end: start + secret.length, rule: "credential" })
      }
    }
    return hits
  }
}
