import type { JsonObject } from "../../../spec/json.ts"

/** Changes one entry of a config's text, and no byte besides. */
export interface Editor {
  /** Throws if the text is not valid. */
  parse(text: string): JsonObject
  add(text: string, section: string, name: string, entry: JsonObject): string
  /** Gives a field that is there another value. */
  replace(text: string, path: readonly string[], value: unknown): string
  remove(text: string, path: readonly string[]): string
}

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n")

export const splice = (text: string, start: number, end: number, inserted = ""): string =>
  text.slice(0, start) + inserted + text.slice(end)

/** Takes out a stretch, and its line too if nothing else is on it. */
export function cut(text: string, start: number, end: number): string {
  const lineStart = text.lastIndexOf("\n", start - 1) + 1
  const rest = /^[ \t]*(\r?\n|$)/.exec(text.slice(end))
  const isAlone = rest && text.slice(lineStart, start).trim() === ""
  return isAlone ? splice(text, lineStart, end + rest[0].length) : splice(text, start, end)
}

/** A string, a number or a list of them, as both JSON and TOML write it. */
export const literal = (value: unknown): string =>
  Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value)
