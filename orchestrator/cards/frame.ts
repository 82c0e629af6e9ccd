// What every card has: a heading, a legend, and the command that makes it again.
import { shellWord } from "../../spec/plugin-kit/args.ts"
import type { Colours } from "../viewer/palette.ts"
import { box, element, SANS, type Style, stroke, text, widthOf, wrapped } from "./svg.ts"

const WIDTH = 960
const MARGIN = 40
export const INNER = WIDTH - 2 * MARGIN

export interface Look {
  readonly colours: Colours
  /** The end of the command that makes the card: its file, and its theme. */
  readonly arguments: readonly string[]
}

export interface Card {
  /** How many frames it has as a GIF. */
  readonly steps: number
  /** What it gives away. */
  readonly holds: readonly string[]
  /** The picture, with the first `lit` steps shown. */
  draw(lit: number): string
}

export interface Frame {
  readonly about: string
  readonly title: string
  readonly subtitle: string
  readonly command: readonly string[]
  readonly hasLegend?: boolean
}

export interface Body {
  readonly height: number
  readonly svg: string
}

/** Lines break before a flag where they can, so that it stays with its value. */
function commandLinesOf(command: readonly string[], style: Style): string[] {
  const width = INNER - 24
  const lines: string[] = []
  for (const phrase of command
    .map(shellWord)
    .join(" ")
    .split(/ (?=--)/)) {
    const joined = `${lines.at(-1)} ${phrase}`
    if (lines.length > 0 && widthOf(joined, style) <= width) lines[lines.length - 1] = joined
    else lines.push(...wrapped(phrase, width, style, 4))
  }
  return lines
}

export function badge(x: number, y: number, width: number, label: string, colour: string, size = 11): string {
  const height = size * 2
  return (
    box(x, y - height / 2, width, height, { rx: 5, fill: colour, "fill-opacity": 0.14 }) +
    text(x + width / 2, y + size * 0.36, label, { size, fill: colour, bold: true, anchor: "middle" }, width - 2)
  )
}

function legend(y: number, { muted }: Colours): string {
  const entry = (x: number, label: string, isDashed: boolean): string =>
    stroke(`M${x} ${y - 4}h32`, muted, isDashed) + text(x + 40, y, label, { size: 13, fill: muted })
  return entry(MARGIN, "recorded cause", false) + entry(MARGIN + 164, "inferred cause", true)
}

export function framed({ about, title, subtitle, command, hasLegend }: Frame, body: Body, colours: Colours): string {
  const titleStyle = { size: 23, bold: true, fill: colours.text }
  const commandStyle = { size: 14, mono: true, fill: colours.text }
  const titleLines = wrapped(title, INNER, titleStyle, 2)
  const commandLines = commandLinesOf(command, commandStyle)
  const subtitleY = 92 + titleLines.length * 33 - 2
  const bodyTop = subtitleY + 26
  const footerTop = bodyTop + body.height + (hasLegend ? 58 : 28)
  const height = footerTop + 34 + commandLines.length * 22
  const brand = { size: 19, bold: true, fill: colours.text }
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      width: WIDTH,
      height,
      viewBox: `0 0 ${WIDTH} ${height}`,
      "font-family": `${SANS}, system-ui, -apple-system, Helvetica, Arial, sans-serif`,
      "xml:space": "preserve",
    },
    box(0, 0, WIDTH, height, { fill: colours.page }),
    text(MARGIN, 48, "orca", brand),
    text(
      WIDTH - MARGIN,
      47,
      about,
      { size: 13, fill: colours.muted, anchor: "end" },
      INNER - widthOf("orca", brand) - 40,
    ),
    ...titleLines.map((line, index) => text(MARGIN, 94 + index * 33, line, titleStyle, INNER)),
    text(MARGIN, subtitleY, subtitle, { size: 15, fill: colours.muted }, INNER),
    element("g", { transform: `translate(${MARGIN} ${bodyTop})` }, body.svg),
    hasLegend ? legend(footerTop - 22, colours) : "",
    box(0, footerTop, WIDTH, height - footerTop, { fill: colours.sunken }),
    text(MARGIN, footerTop + 33, "$", { ...commandStyle, fill: colours.muted }),
    ...commandLines.map((line, index) =>
      text(MARGIN + 20, footerTop + 33 + index * 22, line, commandStyle, INNER - 20),
    ),
  )
}
