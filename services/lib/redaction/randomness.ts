// Tells generated tokens from the identifiers, paths and hashes that fill a coding session.
import { type Hit, matchesIn, type Stretch } from "./hit.ts"

const SHORTEST_TOKEN = 24
/** A longer run is an image, a signature or some other payload. */
const SHORTEST_PAYLOAD = 256

const RUN = new RegExp(String.raw`(?<![\w+/-])[\w+/-]{${SHORTEST_TOKEN}}[\w+/-]*={0,2}`, "g")
const WORDS = /[A-Z]?[a-z]{4,}|[A-Z]{6,}|\d{6,}|[-_/]/g
const CHANGES = /[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g
/** The ids of model APIs, and the checksums of lock files. */
const PUBLIC_PREFIX = /^(?:(?:srv|mcp)?toolu|call|msg|resp|req|rs|fc|ctc|ws|chatcmpl|file|sha\d+|md5)[_-]/
/** opencode's name for a session on this machine, by which `--resume` finds it. */
const LOCAL_SESSION = /^ses_[0-9a-f]{12}[0-9A-Za-z]{14}$/
const HASH_LABEL = /(?:h1|sha\d+|md5)[:=]$/i
const FILE_ENDING = /^\.[a-z]{1,4}(?![\w-])/

/**
 * Entropy per character hardly tells `getElementsByTagNameNS2` from a key. Words do: a name is mostly made of them,
 * and a key changes between letters, capitals and digits all the time. Hex never passes, so commit hashes stay.
 */
export function looksRandom(token: string): boolean {
  if (!/[a-z]/.test(token) || !/[A-Z]/.test(token) || !/[g-zG-Z]/.test(token)) return false
  const wordy = 1 - token.replace(WORDS, "").length / token.length
  const changes = (token.match(CHANGES)?.length ?? 0) / token.length
  const separators = token.match(/[-_/]/g)?.length ?? 0
  const digits = token.match(/\d/g)?.length ?? 0
  if (separators > 1 + token.length / 8 || digits > token.length * 0.45) return false
  return digits > 0 ? changes >= 0.2 && changes - wordy > -0.17 : changes >= 0.2 && wordy < 0.25
}

function isRandomToken(text: string, start: number, end: number): boolean {
  const token = text.slice(start, end)
  const isPath = token.includes("/") && (/^\/[^/]*\//.test(token) || /[.~]/.test(text[start - 1] ?? ""))
  if (isPath || PUBLIC_PREFIX.test(token) || HASH_LABEL.test(text.slice(Math.max(start - 8, 0), start))) return false
  return !LOCAL_SESSION.test(token) && !FILE_ENDING.test(text.slice(end, end + 6)) && looksRandom(token)
}

/** `payloads` leave out their first character, so that a long key which is the whole run is still found. */
export function longRuns(text: string): { random: Hit[]; payloads: Stretch[] } {
  const random: Hit[] = []
  const payloads: Stretch[] = []
  for (const { 0: run, index } of matchesIn(text, RUN)) {
    // Not the `n` of an escaped line end, nor a diff's marker.
    const start = index + ((text[index - 1] === "\\" ? /^[nrt]?[+-]*/ : /^[+-]*/).exec(run)?.[0].length ?? 0)
    const end = index + run.length
    if (run.length < SHORTEST_PAYLOAD) {
      if (isRandomToken(text, start, end)) random.push({ start, end, rule: "random" })
    } else if (/[A-Z]/.test(run.slice(0, SHORTEST_PAYLOAD))) payloads.push({ start: start + 1, end })
  }
  return { random, payloads }
}
