// Just enough SVG for the cards. Text enters only through `text`, which escapes it.
import stringWidth from "fast-string-width"
import { readable } from "../export/readable.ts"

type Attributes = Readonly<Record<string, string | number | undefined>>

const escaped = (value: string): string => value.replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`)

export function element(name: string, attributes: Attributes, ...children: string[]): string {
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : ` ${key}="${typeof value === "number" ? Number(value.toFixed(2)) : escaped(value)}"`,
  )
  return `<${name}${written.join("")}>${children.join("")}</${name}>`
}

export interface Style {
  readonly size: number
  readonly fill: string
  readonly mono?: boolean
  readonly bold?: boolean
  readonly anchor?: "middle" | "end"
}

type Font = Pick<Style, "size" | "mono" | "bold">

export const SANS = "Inter"
export const MONO = "DejaVu Sans Mono"

/** In ems. An SVG cannot measure its text, so this errs on the wide side. */
function advance(char: string, { mono, bold }: Font): number {
  const columns = stringWidth(char)
  if (mono || columns !== 1) return columns * 0.605
  const width = /[ iljI.,:;'`|!]/.test(char)
    ? 0.29
    : /[ftr()/-]/.test(char)
      ? 0.39
      : /[mwMW@%…—]/.test(char)
        ? 0.97
        : /[a-z]/.test(char)
          ? 0.59
          : 0.7
  return bold ? width * 1.04 : width
}

export const widthOf = (content: string, font: Font): number =>
  [...content].reduce((sum, char) => sum + advance(char, font), 0) * font.size

/** The number of UTF-16 units at the start of the text that fit. */
function fitting(content: string, width: number, font: Font): number {
  let [used, length] = [0, 0]
  for (const char of content) {
    used += advance(char, font) * font.size
    if (used > width) break
    length += char.length
  }
  return length
}

/** XML cannot hold the last two at all. */
const oneRow = (content: string): string =>
  readable(content)
    .replace(/\n/g, " ")
    .replace(/\t/g, "  ")
    .replace(/[\ufffe\uffff]/g, "\ufffd")

function shortened(content: string, width: number, font: Font): string {
  if (fitting(content, width, font) === content.length) return content
  return `${content.slice(0, fitting(content, width - font.size, font)).trimEnd()}…`
}

/** Breaks at spaces where it can. The last line takes all that is left, for `text` to shorten. */
export function wrapped(content: string, width: number, font: Font, mostLines: number): string[] {
  const rest = oneRow(content)
  const length = fitting(rest, width, font)
  if (length === rest.length || mostLines === 1) return [rest]
  const end = rest.lastIndexOf(" ", length) + 1 || length
  return [rest.slice(0, end).trimEnd(), ...wrapped(rest.slice(end), width, font, mostLines - 1)]
}

export function text(x: number, y: number, content: string, style: Style, width = Number.POSITIVE_INFINITY): string {
  const attributes = {
    x,
    y,
    fill: style.fill,
    "font-size": style.size,
    "font-family": style.mono ? `${MONO}, ui-monospace, Menlo, Consolas, monospace` : undefined,
    "font-weight": style.bold ? 600 : undefined,
    "text-anchor": style.anchor,
  }
  return element("text", attributes, escaped(shortened(oneRow(content), width, style)))
}

export const box = (x: number, y: number, width: number, height: number, attributes: Attributes): string =>
  element("rect", { x, y, width, height, ...attributes })

export const stroke = (path: string, colour: string, isDashed?: boolean, width = 2): string =>
  element("path", {
    d: path,
    fill: "none",
    stroke: colour,
    "stroke-width": width,
    "stroke-dasharray": isDashed ? "5 4" : undefined,
  })

/** What a GIF has not reached yet is faint. */
export const faintUnless = (isLit: boolean, ...children: string[]): string =>
  element("g", { opacity: isLit ? undefined : 0.16 }, ...children)
