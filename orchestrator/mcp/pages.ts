// Cuts results into pages that fit a model's context. Later pages are kept, so that asking for one runs nothing again.
import { randomBytes } from "node:crypto"
import { misuse } from "../../spec/errors.ts"

/** Some 5,000 tokens, and under the size at which agents cut a tool's result or move it to a file. */
const PAGE_CHARACTERS = 16_000
const KEPT_RESULTS = 16

/** JSON with a line for each field and for each item of a list, so that pages end between them. */
function jsonLines(result: object): string {
  const valueText = (value: unknown): string =>
    Array.isArray(value) && value.length > 0
      ? `[\n${value.map((item) => JSON.stringify(item)).join(",\n")}\n]`
      : JSON.stringify(value)
  const fields = Object.entries(result).filter(([, value]) => value !== undefined)
  // Totals and verdicts come before the long lists, and so are on the first page.
  fields.sort(([, a], [, b]) => Number(Array.isArray(a)) - Number(Array.isArray(b)))
  return `{\n${fields.map(([name, value]) => `${JSON.stringify(name)}:${valueText(value)}`).join(",\n")}\n}`
}

/** Joined, the pages are the text again. */
function paginate(text: string): string[] {
  const size = PAGE_CHARACTERS
  const pages: string[] = []
  for (let start = 0; start < text.length; ) {
    const most = text.slice(start, start + size)
    const afterLastLine = start + size < text.length ? most.lastIndexOf("\n") + 1 : size
    const page = afterLastLine > size / 2 ? most.slice(0, afterLastLine) : most.replace(/[\ud800-\udbff]$/, "")
    pages.push(page)
    start += page.length
  }
  return pages
}

/** Each page is its text and, for a result of several, a note on how to go on. */
export class Pages {
  readonly #results = new Map<string, readonly string[]>()

  first(result: object): string[] {
    const pages = paginate(jsonLines(result))
    if (pages.length === 1) return pages
    const id = randomBytes(4).toString("hex")
    this.#results.set(id, pages)
    for (const old of [...this.#results.keys()].slice(0, -KEPT_RESULTS)) this.#results.delete(old)
    return this.at(`${id}:1`)
  }

  at(cursor: string): string[] {
    const [id = "", place] = cursor.split(":")
    const [pages = [], number] = [this.#results.get(id), Number(place)]
    const page = pages[number - 1]
    if (page === undefined) throw misuse("That cursor is unknown or has expired. Call the tool again without one.")
    const next = ` For the next, repeat the call with "cursor": "${id}:${number + 1}". Nothing is run again.`
    return [page, `Page ${number} of ${pages.length}.${number < pages.length ? next : ""}`]
  }
}
