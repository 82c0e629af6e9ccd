export interface Edit {
  readonly start: number
  readonly end: number
  readonly text: string
}

/** Says what to replace in decoded text, in order and without overlaps. `key` names the JSON field that holds it. */
export type Finder = (text: string, key?: string) => readonly Edit[]

/** Whether a field's text is itself JSON, as a tool call's arguments are, so that its strings are escaped once more. */
export const isJsonInText = (text: string, key = ""): boolean =>
  /^(partial_json|arguments|raw|delta)$/.test(key) &&
  /^\s*\{\s*"/.test(text) &&
  (key !== "delta" || text.trimEnd().endsWith("}"))

export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = ""
  let at = 0
  for (const edit of edits) {
    result += text.slice(at, edit.start) + edit.text
    at = edit.end
  }
  return result + text.slice(at)
}

export const rewriteText = (text: string, find: Finder, key?: string): string => applyEdits(text, find(text, key))

/** Applies edits of the joined text to its pieces. A replacement lands in the piece where its match began. */
export function applyAcross(pieces: readonly string[], edits: readonly Edit[]): string[] {
  let offset = 0
  let first = 0
  return pieces.map((piece) => {
    const start = offset
    offset += piece.length
    while ((edits[first]?.end ?? Infinity) <= start) first++
    const local: Edit[] = []
    for (let index = first, edit = edits[index]; edit && edit.start < offset; edit = edits[++index]) {
      local.push({
        start: Math.max(edit.start - start, 0),
        end: Math.min(edit.end, offset) - start,
        text: edit.start >= start ? edit.text : "",
      })
    }
    return applyEdits(piece, local)
  })
}
