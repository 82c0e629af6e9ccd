// One chain of causes, from the top down.
import { count } from "../projections/units.ts"
import { moment } from "../viewer/figures.ts"
import type { Colours } from "../viewer/palette.ts"
import { badge, type Card, framed, INNER, type Look } from "./frame.ts"
import { colourOf, frameOf, type Hop, type Story } from "./story.ts"
import { box, element, faintUnless, stroke, text, widthOf } from "./svg.ts"

const HEAD = 46
const LINE = 21
const LINK = 38
const RAIL = 45
const TEXT_LEFT = 90
const STAMP_WIDTH = 130

const heightOf = ({ excerpt }: Hop): number => HEAD + (excerpt.length > 0 ? excerpt.length * LINE + 8 : 0)

function link({ cause }: Hop, colours: Colours): string {
  if (!cause) return ""
  return (
    stroke(`M${RAIL} ${-LINK}V-7`, colours.muted, cause.inferred) +
    element("path", { d: `M${RAIL - 5} -8h10l-5 8z`, fill: colours.muted }) +
    text(TEXT_LEFT, -LINK / 2 + 4, cause.why, { size: 13, fill: colours.muted }, INNER - TEXT_LEFT)
  )
}

function hopBox(hop: Hop, colours: Colours): string {
  const { row, excerpt } = hop
  const what = { size: 15, bold: true, fill: row.failed ? colours.bad : colours.text }
  const whatWidth = Math.min(widthOf(row.what, what), 300)
  const detailLeft = TEXT_LEFT + whatWidth + 14
  const inkOf = (line: string): string =>
    row.kind !== "FILE" ? colours.muted : line.startsWith("+") ? colours.good : colours.bad
  return [
    box(0.5, 0.5, INNER - 1, heightOf(hop) - 1, {
      rx: 9,
      fill: colours.panel,
      stroke: row.failed ? colours.bad : colours.line,
    }),
    badge(RAIL - 31, HEAD / 2, 62, row.kind, colourOf(row, colours)),
    text(TEXT_LEFT, 28, row.what, what, whatWidth + 1),
    text(detailLeft, 28, row.detail, { size: 13.5, mono: true, fill: colours.text }, INNER - detailLeft - STAMP_WIDTH),
    text(INNER - 16, 27.5, `#${row.seq}  ${moment(row.at)}`, { size: 12, fill: colours.muted, anchor: "end" }),
    ...excerpt.map((line, index) =>
      text(
        TEXT_LEFT,
        HEAD + 10 + index * LINE,
        line,
        { size: 13, mono: true, fill: inkOf(line) },
        INNER - TEXT_LEFT - 16,
      ),
    ),
  ].join("")
}

export function chainCard(story: Story, look: Look): Card {
  const { hops } = story
  const topOf = (index: number): number => hops.slice(0, index).reduce((top, hop) => top + heightOf(hop) + LINK, 0)
  const drawHop = (hop: Hop, index: number): string =>
    element("g", { transform: `translate(0 ${topOf(index)})` }, link(hop, look.colours), hopBox(hop, look.colours))
  return {
    steps: hops.length,
    holds: [
      "the start of the prompt",
      `a line for each of ${count(hops.length, "event")}, with a few lines of their diffs and output`,
    ],
    draw(lit) {
      const svg = hops.map((hop, index) => faintUnless(index < lit, drawHop(hop, index))).join("")
      return framed(frameOf(story, "--card", look), { svg, height: topOf(hops.length) - LINK }, look.colours)
    },
  }
}
