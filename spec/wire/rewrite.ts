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

/** The strings in JSON text, or in a fragment of it that begins outside a string. A torn last one is included. */
function* stringTokens(text: string, offset: number, firstKey?: string): Generator<StringToken> {
  let key = firstKey
  for (let start = text.indexOf('"'); start >= 0; ) {
    const close = endOfString(text, start)
    const raw = text.slice(start + 1, close < 0 ? undefined : close - 1)
    const value = raw.includes("\\") ? ((parseJson(`"${raw}"`) as string | undefined) ?? raw) : raw
    AFTER_KEY.lastIndex = close
    const isKey = close > 0 && AFTER_KEY.test(text)
    yield { start: offset + start + 1, end: offset + start + 1 + raw.length, value, key: isKey ? undefined : key }
    if (isKey) key = value
    start = close < 0 ? -1 : text.indexOf('"', close)
  }
}

const replaced = (token: StringToken, value: string): Edit[] =>
  value === token.value ? [] : [{ start: token.start, end: token.end, text: JSON.stringify(value).slice(1, -1) }]

const editsOf = (token: StringToken, find: Finder): Edit[] => replaced(token, rewriteText(token.value, find, token.key))

/** `key` names the field that a fragment is the value of. */
export const rewriteJson = (text: string, find: Finder, key?: string): string =>
  applyEdits(
    text,
    [...stringTokens(text, 0, key)].flatMap((token) => editsOf(token, find)),
  )

/** Server-sent events, or one JSON document a line. */
function rewriteStream(body: string, find: Finder): string {
  const edits: Edit[] = []
  const channels = new Map<string, StringToken[]>()
  for (const { 0: line, index } of body.matchAll(/[^\r\n]+/g)) {
    if (!JSON_LINE.test(line)) {
      for (const edit of find(line)) edits.push({ ...edit, start: index + edit.start, end: index + edit.end })
      continue
    }
    const block = SUMMARY_FRAME.test(line) ? undefined : String(line.match(BLOCK_INDEX))
    for (const token of stringTokens(line, index)) {
      if (block && DELTA_KEYS.test(token.key ?? "")) pushTo(channels, `${token.key} ${block}`, token)
      else edits.push(...editsOf(token, find))
    }
  }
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
