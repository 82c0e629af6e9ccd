// The whole run in lanes, with one chain of causes lit.
import { count } from "../projections/units.ts"
import { type Lane, lanesOf, stretchesOf } from "../viewer/lanes.ts"
import type { Row } from "../viewer/model.ts"
import type { Colours } from "../viewer/palette.ts"
import { type Card, framed, INNER, type Look } from "./frame.ts"
import { colourOf, frameOf, type Hop, hueOf, type Story } from "./story.ts"
import { box, element, faintUnless, stroke, text } from "./svg.ts"

const LANE = 46
const PADDING = 12
const LEFT = 140
const RIGHT = INNER - 28
const KEY_LINE = 30
/** The share of the width that is dealt out evenly among the hops, so that they never overlap. */
const SPREAD = 0.4

/** From an event's place in the run to its place across the card. */
function axisOf(hopPositions: readonly number[], last: number): (position: number) => number {
  const stops = [...new Set([0, ...hopPositions, last])].sort((a, b) => a - b)
  return (position) => {
    const index = stops.findLastIndex((stop) => stop <= position)
    const [from = 0, to = from + 1] = stops.slice(index)
    const alongStops = (index + (position - from) / (to - from)) / (stops.length - 1)
    return LEFT + (RIGHT - LEFT) * (SPREAD * alongStops + ((1 - SPREAD) * position) / last)
  }
}

const middleOf = (lane: number): number => PADDING + (lane + 0.5) * LANE

function drawLane(
  { name, family, rows }: Lane,
  y: number,
  place: (position: number) => number,
  colours: Colours,
): string {
  const bars = (members: readonly Row[], fill: string, opacity: number): string[] =>
    stretchesOf(members, place, 5).map(([from, to]) =>
      box(from, y - 7, to - from, 14, { rx: 2.5, fill, "fill-opacity": opacity }),
    )
  return [
    text(18, y + 4.5, name.replace("↳", "→"), { size: 13, fill: colours.muted }, LEFT - 40),
    stroke(`M${LEFT - 8} ${y}H${RIGHT + 10}`, colours.line, false, 1),
    ...bars(rows, hueOf(family, colours), 0.3),
    ...bars(
      rows.filter((row) => row.failed),
      colours.bad,
      0.8,
    ),
  ].join("")
}

const node = (x: number, y: number, number: number, colour: string, { panel }: Colours): string =>
  element("circle", { cx: x, cy: y, r: 12, fill: colour, stroke: panel, "stroke-width": 2 }) +
  text(x, y + 4.3, String(number), { size: 12, bold: true, fill: panel, anchor: "middle" })

const keyLine = ({ row }: Hop, y: number, colours: Colours): string =>
  text(38, y + 5, row.what, { size: 14, bold: true, fill: row.failed ? colours.bad : colours.text }, 170) +
  text(220, y + 5, row.detail, { size: 13, mono: true, fill: colours.text }, INNER - 290) +
  text(INNER, y + 5, `#${row.seq}`, { size: 12, fill: colours.muted, anchor: "end" })

export function graphCard(story: Story, look: Look): Card {
  const { colours } = look
  const { view, hops } = story
  // Events are set out in order and not by the clock, where a model's wait would squeeze all else to nothing.
  const positions = new Map(view.rows.map(({ seq }, position) => [seq, position]))
  const positionOf = (seq: number | undefined): number => positions.get(seq ?? -1) ?? 0
  const rows = view.rows.map((row, at) => ({
    ...row,
    at,
    until: row.until === undefined ? undefined : positionOf(row.pair),
  }))
  const lanes = lanesOf({ rows, subAgents: view.subAgents })
  const place = axisOf(
    hops.map(({ row }) => positionOf(row.seq)),
    Math.max(rows.length - 1, 1),
  )
  const points = hops.map(({ row }) => {
    const lane = lanes.findIndex((candidate) => candidate.rows.some(({ seq }) => seq === row.seq))
    return { x: place(positionOf(row.seq)), y: middleOf(Math.max(lane, 0)) }
  })
  const panelHeight = Math.max(lanes.length, 1) * LANE + 2 * PADDING + 18
  const background = [
    box(0.5, 0.5, INNER - 1, panelHeight, { rx: 10, fill: colours.panel, stroke: colours.line }),
    ...lanes.map((lane, index) => drawLane(lane, middleOf(index), place, colours)),
    text(RIGHT + 10, panelHeight - 12, `${count(rows.length, "event")}, in order →`, {
      size: 11,
      fill: colours.muted,
      anchor: "end",
    }),
  ].join("")
  const edges = points.map(({ x, y }, index) => {
    const from = points[index - 1]
    const middle = from && (from.x + x) / 2
    return from
      ? stroke(
          `M${from.x} ${from.y}C${middle} ${from.y} ${middle} ${y} ${x} ${y}`,
          colours.text,
          hops[index]?.cause?.inferred,
        )
      : ""
  })
  const nodes = hops.map((hop, index) => {
    const { x = 0, y = 0 } = points[index] ?? {}
    const [keyY, colour] = [panelHeight + 32 + index * KEY_LINE, colourOf(hop.row, colours)]
    return (
      node(x, y, index + 1, colour, colours) + node(13, keyY, index + 1, colour, colours) + keyLine(hop, keyY, colours)
    )
  })
  return {
    steps: hops.length,
    holds: ["the start of the prompt", "the names of sub-agents", `a line for each of ${count(hops.length, "event")}`],
    draw(lit) {
      const svg =
        background +
        [edges, nodes].flatMap((layer) => layer.map((part, index) => faintUnless(index < lit, part))).join("")
      return framed(
        frameOf(story, "--graph-card", look),
        { svg, height: panelHeight + 14 + hops.length * KEY_LINE },
        colours,
      )
    },
  }
}
