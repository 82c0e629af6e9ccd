// Things that have another name in a replay than in its recording: paths, task ids, redacted values.
import type { Manifest } from "../manifest.ts"
import { fillPlaceholders, hasPlaceholder, PLACEHOLDER } from "../placeholder.ts"
import { type Edit, type Finder, isJsonInText, rewriteText } from "../wire/edits.ts"
import { type MatchRules, volatilePatterns } from "./rules.ts"

export type Rename = readonly [recorded: string, live: string]

/** A shorter secret may also be an ordinary word, which the recording holds as it is. */
const SHORTEST_UNMISTAKABLE = 16
/** Signed by the provider, and never acted on by the agent. Only a secret goes back in, which mends the signature. */
const SIGNED = /^(thinking|signature|encrypted_content|thoughtSignature)$/

const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")

/** A name counts only where it stands whole: `/app` is not in `/apple` or `/src/app`. */
const whole = (name: string): string =>
  hasPlaceholder(name)
    ? escapeRegExp(name)
    : String.raw`(?<=^|[^\w.-]|\\[nrt]${name.startsWith("/") ? "|\\s-\\w" : "|-"})${escapeRegExp(name)}(?![\w-]${name.includes("/") ? "|\\.\\w" : ""})`

function finderOf(names: ReadonlyMap<string, string>): Finder {
  if ([...names].every(([from, to]) => from === to)) return () => []
  const sources = [...names.keys()].sort((a, b) => b.length - a.length)
  const pattern = new RegExp(sources.map(whole).join("|"), "g")
  return (text, key = "") => {
    if (!sources.some((source) => text.includes(source))) return []
    const isJson = isJsonInText(text, key)
    const found = [...text.matchAll(pattern)].filter(([name]) => !SIGNED.test(key) || hasPlaceholder(name))
    return found.map(({ 0: name, index }): Edit => {
      const value = names.get(name) ?? name
      const text = isJson ? JSON.stringify(value).slice(1, -1) : value
      return { start: index, end: index + name.length, text }
    })
  }
}

export class Renames {
  readonly #names: Map<string, string>
  #toLive?: Finder
  #toRecorded?: Finder

  constructor(known: Iterable<Rename> = []) {
    this.#names = new Map(known)
  }

  get isEmpty(): boolean {
    return [...this.#names].every(([recorded, live]) => recorded === live)
  }

  /** Returns whether that is news. */
  add([recorded, live]: Rename): boolean {
    if (recorded === live || this.#names.get(recorded) === live) return false
    this.#names.set(recorded, live)
    this.#toLive = this.#toRecorded = undefined
    return true
  }

  get findRecorded(): Finder {
    this.#toLive ??= finderOf(this.#names)
    return this.#toLive
  }

  toLive(text: string): string {
    return rewriteText(text, this.findRecorded)
  }

  toRecorded(text: string): string {
    this.#toRecorded ??= finderOf(
      new Map(
        [...this.#names]
          .filter(([recorded, live]) => !hasPlaceholder(recorded) || live.length >= SHORTEST_UNMISTAKABLE)
          .map(([recorded, live]) => [live, recorded]),
      ),
    )
    return rewriteText(text, this.#toRecorded)
  }
}

/** Agents name folders after a path by turning everything but letters and digits into dashes. */
const slug = (path: string): string => path.replace(/[^a-zA-Z0-9]/g, "-")

export const pathRenames = (recorded: Manifest["place"], live: Manifest["place"]): Rename[] =>
  (["home", "root", "cwd"] as const)
    .filter((key) => recorded[key].length > 1 && live[key].length > 1)
    .flatMap((key): Rename[] => [
      [recorded[key], live[key]],
      [slug(recorded[key]), slug(live[key])],
    ])

/** How much text on each side of its placeholders must be found again, when the rest of a line differs. */
const ANCHOR_LENGTHS = [24, 12, 6]

/** For output that is one line of JSON, with a duration or a chunk's id beside the text that holds the secrets. */
function fillBetweenAnchors(line: string, live: string): Map<string, string> | undefined {
  const first = line.indexOf("[REDACTED:")
  const last = line.indexOf("]", line.lastIndexOf("[REDACTED:")) + 1
  for (const length of ANCHOR_LENGTHS.filter((most) => most <= first)) {
    const [lead, trail] = [line.slice(first - length, first), line.slice(last, last + length)]
    const start = live.indexOf(lead)
    if (start < 0 || start !== live.lastIndexOf(lead)) continue
    const [rest = ""] = live.slice(start).split("\n", 1)
    const end = trail === "" ? rest.length : rest.lastIndexOf(trail) + trail.length
    const filled = fillPlaceholders(line.slice(first - length, last + length), rest.slice(0, end))
    if (filled) return filled
  }
  return undefined
}

/** Line by line when the texts differ elsewhere, and then only in the same place or where one live line fits. */
function secretRenames(recorded: string, live: string): Rename[] {
  const filled = fillPlaceholders(recorded, live)
  if (filled) return [...filled]
  const liveLines = live.split("\n")
  const lines = recorded.split("\n")
  const fitAt = (index: number): ReturnType<typeof fillPlaceholders> =>
    lines.length === liveLines.length ? fillPlaceholders(lines[index] ?? "", liveLines[index] ?? "") : undefined
  return lines.flatMap((line, index) => {
    if (!hasPlaceholder(line)) return []
    const inPlace = fitAt(index - 1) && fitAt(index)
    if (inPlace) return [...inPlace]
    if (line.replace(PLACEHOLDER, "").trim() === "") return []
    const fits = liveLines.map((liveLine) => fillPlaceholders(line, liveLine)).filter((fit) => fit !== undefined)
    return [...((fits.length === 1 ? fits[0] : fillBetweenAnchors(line, live)) ?? [])]
  })
}

/**
 * What has been renamed between a recorded text and its live twin. Only placeholders and listed patterns count:
 * learning from any difference would let `rm cache.db` become `rm users.db`.
 */
export function learnRenames(recorded: string, live: string, rules: MatchRules): Rename[] {
  const listed = volatilePatterns(rules).flatMap(({ pattern, rebind }) => {
    if (!rebind) return []
    const before = new Set(recorded.match(pattern))
    const now = new Set(live.match(pattern))
    const gone = [...before].filter((value) => !now.has(value))
    const arrived = [...now].filter((value) => !before.has(value))
    return gone.length === arrived.length ? gone.map((value, index): Rename => [value, arrived[index] ?? value]) : []
  })
  return hasPlaceholder(recorded) ? [...listed, ...secretRenames(recorded, live)] : listed
}

export const mayBeRenamed = (text: string, rules: MatchRules): boolean =>
  hasPlaceholder(text) || volatilePatterns(rules).some(({ pattern, rebind }) => rebind && text.search(pattern) >= 0)
