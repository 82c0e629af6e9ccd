// Replaces text inside a body as its reader would see it (unescaped, with stream deltas joined) and leaves every
// other byte alone. Redaction and rebinding are both this.
import { pushTo } from "../collections.ts"
import { parseJson } from "../json.ts"
import { applyAcross, applyEdits, type Edit, type Finder, rewriteText } from "./edits.ts"
import { endOfString } from "./json-scan.ts"

interface StringToken {
  readonly start: number
  readonly end: number
  readonly value: string
  readonly key: string | undefined
}

/** The fields that providers stream a piece at a time. */
const DELTA_KEYS = /^(text|partial_json|thinking|content|arguments|delta|reasoning|reasoning_content|refusal|response)$/
/** Frames that repeat a whole text, which must not be joined to its deltas. */
const SUMMARY_FRAME = /"type":\s*"[\w.]+\.(done|completed|added|created)"/
const BLOCK_INDEX = /index":\s*\d+/g
const JSON_LINE = /^(?:data:)?\s*[[{"]/
/** Without `alt=sse`, Gemini streams the elements of one list. */
const STREAM_START = /^(data:|event:|\[\s*\{\s*"candidates")/
const AFTER_KEY = /\s*:/y

const unescaped = (raw: string): string =>
  raw.includes("\\") ? ((parseJson(`"${raw}"`) as string | undefined) ?? raw) : raw

/** The strings in JSON text, or in a fragment of it that begins outside a string. A torn last one is included. */
function stringTokens(text: string, offset: number, firstKey?: string): StringToken[] {
  const tokens: StringToken[] = []
  let key = firstKey
  for (let start = text.indexOf('"'); start >= 0; ) {
    const close = endOfString(text, start)
    const raw = text.slice(start + 1, close < 0 ? undefined : close - 1)
    const value = unescaped(raw)
    AFTER_KEY.lastIndex = close
    const isKey = close > 0 && AFTER_KEY.test(text)
    tokens.push({
      start: offset + start + 1,
      end: offset + start + 1 + raw.length,
      value,
      key: isKey ? undefined : key,
    })
    if (isKey) key = value
    start = close < 0 ? -1 : text.indexOf('"', close)
  }
  return tokens
}

const replaced = (token: StringToken, value: string): Edit[] =>
  value === token.value ? [] : [{ start: token.start, end: token.end, text: JSON.stringify(value).slice(1, -1) }]

const editsOf = (token: StringToken, find: Finder): Edit[] => replaced(token, rewriteText(token.value, find, token.key))

/** `key` names the field that a fragment is the value of. */
export const rewriteJson = (text: string, find: Finder, key?: string): string =>
  applyEdits(
    text,
    stringTokens(text, 0, key).flatMap((token) => editsOf(token, find)),
  )

/** The line of one delta, in which nothing else needs an edit. Most lines differ from the last only in their delta. */
interface DeltaLine {
  readonly before: string
  readonly after: string
  readonly key: string | undefined
  readonly channel: string
}

function deltaIn(line: string, offset: number, { before, after, key }: DeltaLine): StringToken | undefined {
  const end = line.length - after.length
  if (line.slice(0, before.length) !== before || line.slice(end) !== after) return undefined
  if (endOfString(line, before.length - 1) !== end + 1) return undefined
  return { start: offset + before.length, end: offset + end, value: unescaped(line.slice(before.length, end)), key }
}

/** Returns the edits of all but the deltas, which are gathered by the text that they are pieces of. */
function readStream(body: string, find: Finder): { edits: Edit[]; channels: Map<string, StringToken[]> } {
  const edits: Edit[] = []
  const channels = new Map<string, StringToken[]>()
  let plainLine: string | undefined
  let usual: DeltaLine | undefined
  for (const { 0: line, index } of body.matchAll(/[^\r\n]+/g)) {
    if (line === plainLine) continue
    const repeated = usual && deltaIn(line, index, usual)
    const editsBefore = edits.length
    if (usual && repeated) pushTo(channels, usual.channel, repeated)
    else if (JSON_LINE.test(line)) {
      const block = SUMMARY_FRAME.test(line) ? undefined : String(line.match(BLOCK_INDEX))
      const deltas: DeltaLine[] = []
      for (const token of stringTokens(line, index)) {
        if (block && DELTA_KEYS.test(token.key ?? "")) {
          const [before, after] = [line.slice(0, token.start - index), line.slice(token.end - index)]
          const channel = `${token.key} ${block}`
          deltas.push({ before, after, key: token.key, channel })
          pushTo(channels, channel, token)
        } else edits.push(...editsOf(token, find))
      }
      if (deltas.length === 1 && edits.length === editsBefore) usual = deltas[0]
    } else {
      for (const edit of find(line)) edits.push({ ...edit, start: index + edit.start, end: index + edit.end })
      if (edits.length === editsBefore) plainLine = line
    }
  }
  return { edits, channels }
}

/** Server-sent events, or one JSON document a line. */
function rewriteStream(body: string, find: Finder): string {
  const { edits, channels } = readStream(body, find)
  for (const tokens of channels.values()) {
    const pieces = tokens.map((token) => token.value)
    const found = find(pieces.join(""), tokens[0]?.key)
    if (found.length === 0) continue
    const values = applyAcross(pieces, found)
    for (const [index, token] of tokens.entries()) edits.push(...replaced(token, values[index] ?? ""))
  }
  return applyEdits(
    body,
    edits.sort((a, b) => a.start - b.start),
  )
}

export function rewriteBody(body: string, contentType: string | undefined, find: Finder): string {
  if (/event-stream|ndjson|jsonl/i.test(contentType ?? "") || STREAM_START.test(body)) return rewriteStream(body, find)
  return parseJson(body) === undefined ? rewriteText(body, find) : rewriteJson(body, find)
}
