// Everything that reaches a terminal is a `Text`, and a plain string becomes one only by being made harmless.
import { styleText } from "node:util"

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan"
export interface Styled {
  readonly style: Style
  readonly text: string
}
export type Span = string | Styled
/** One line, or several if a span holds line breaks. */
export type Line = Span | readonly Span[]
export type Text = readonly Line[]

const styled =
  (style: Style) =>
  (text: string): Styled => ({ style, text })
export const bold = styled("bold")
export const dim = styled("dim")
export const red = styled("red")
export const green = styled("green")
export const yellow = styled("yellow")
export const cyan = styled("cyan")

/** Control characters but for tab and line feed, and those that reorder text. */
const UNSAFE = /(?![\t\n])\p{Cc}|[\u202a-\u202e\u2066-\u2069]/gu

/** Shows each as its JSON escape, which also keeps JSON valid. */
export const harmless = (text: string): string =>
  text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)

export const plain = (span: Span): string => (typeof span === "string" ? span : span.text)

export function toTerminal(text: Text, hasColour: boolean): string {
  const paint = (span: Span): string =>
    typeof span === "string" || !hasColour
      ? harmless(plain(span))
      : styleText(span.style, harmless(span.text), { validateStream: false })
  return text.map((line) => `${[line].flat().map(paint).join("")}\n`).join("")
}

export const diffLines = (diff: string, indent = ""): Text =>
  diff
    .trimEnd()
    .split("\n")
    .map((line) => [indent, line.startsWith("+") ? green(line) : line.startsWith("-") ? red(line) : dim(line)])
