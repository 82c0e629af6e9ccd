// Cuts a JSON object into units: its fields, and the elements of the fields that are lists. Units cover every byte.
import { parseJson } from "../json.ts"
import { charAt, endOfString, endOfValue, type Span, skipSpace } from "./json-scan.ts"

/** A string of this length becomes a segment of its own, so it is stored once however its surroundings change. */
const LONG_STRING = 256

export interface UnitSpan {
  readonly kind: "field" | "open" | "element" | "close" | "end"
  readonly end: number
  readonly key?: string
  readonly valueStart?: number
  readonly longStrings?: readonly Span[]
}

function valueUnit(bytes: Buffer, valueStart: number, key?: string): UnitSpan | undefined {
  const longStrings: Span[] = []
  const end = endOfValue(bytes, valueStart, (span) => {
    if (span[1] - span[0] >= LONG_STRING) longStrings.push(span)
  })
  return end <= valueStart
    ? undefined
    : { kind: key === undefined ? "element" : "field", end, key, valueStart, longStrings }
}

function scanElement(bytes: Buffer, at: number): UnitSpan | undefined {
  const char = charAt(bytes, at)
  if (char === "]") return { kind: "close", end: at + 1 }
  return valueUnit(bytes, char === "," ? skipSpace(bytes, at + 1) : at)
}

function scanField(bytes: Buffer, at: number, isFirst: boolean): UnitSpan | undefined {
  const char = charAt(bytes, at)
  if (char === "}" && !isFirst) return { kind: "end", end: skipSpace(bytes, at + 1) }
  if (char !== (isFirst ? "{" : ",")) return undefined
  const keyStart = skipSpace(bytes, at + 1)
  const keyEnd = endOfString(bytes, keyStart)
  const key = keyEnd < 0 ? undefined : parseJson(bytes.toString("utf8", keyStart, keyEnd))
  const colon = skipSpace(bytes, keyEnd)
  if (typeof key !== "string" || charAt(bytes, colon) !== ":") return undefined
  const valueStart = skipSpace(bytes, colon + 1)
  // A list of numbers or words stays whole: its elements are too small to be worth a unit each.
  const isListOfObjects = charAt(bytes, valueStart) === "[" && charAt(bytes, skipSpace(bytes, valueStart + 1)) === "{"
  return isListOfObjects ? { kind: "open", end: valueStart + 1, key } : valueUnit(bytes, valueStart, key)
}

/** The unit that begins at `start`, or undefined when the bytes are not a JSON object. */
export const scanUnit = (bytes: Buffer, start: number, inList: boolean): UnitSpan | undefined =>
  inList ? scanElement(bytes, skipSpace(bytes, start)) : scanField(bytes, skipSpace(bytes, start), start === 0)
