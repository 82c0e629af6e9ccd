import stringWidth from "fast-string-width"
import { dim, harmless, plain, type Span, type Text } from "./text.ts"

const GAP = "  "
const NARROWEST = 12

/** Nearly every cell holds only ASCII and our own one-column marks, and measuring is most of a long table's cost. */
const widthOf = (text: string): number => (/^[ -~…·│×→≠]*$/.test(text) ? text.length : stringWidth(text))

function fit(text: string, width: number): string {
  if (widthOf(text) <= width) return text
  const chars = [...text].slice(0, width)
  while (widthOf(chars.join("")) > width - 1) chars.pop()
  return `${chars.join("")}…`
}

/** Aligns cells under their headings. In a narrow terminal the widest columns give way. */
export function table(
  headings: readonly string[],
  rows: readonly (readonly Span[])[],
  columns: number | undefined,
): Text {
  const all = [headings.map(dim), ...rows]
  const texts = all.map((row) => row.map((cell) => harmless(plain(cell)).replace(/\s+/g, " ")))
  const widths = headings.map((_, column) =>
    texts.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), 0),
  )
  const room = (columns ?? Infinity) - GAP.length * (headings.length - 1)
  while (widths.reduce((sum, width) => sum + width) > room && Math.max(...widths) > NARROWEST) {
    const widest = Math.max(...widths)
    widths[widths.lastIndexOf(widest)] = widest - 1
  }
  return all.map((row, rowIndex) =>
    row.map((cell, column) => {
      const width = widths[column] ?? 0
      const shown = fit(texts[rowIndex]?.[column] ?? "", width)
      const text = column === row.length - 1 ? shown : shown + " ".repeat(width - widthOf(shown)) + GAP
      return typeof cell === "string" ? text : { ...cell, text }
    }),
  )
}
