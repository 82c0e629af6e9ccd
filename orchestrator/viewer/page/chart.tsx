import type { JSX } from "preact"
import { useMemo, useState } from "preact/hooks"
import { dollars } from "../../projections/units.ts"
import { compact } from "../figures.ts"
import type { TurnUsage } from "../model.ts"
import { fractionAt } from "./time-strip.tsx"

const MOST_BARS = 100
/** A few turns would otherwise be drawn as slabs. */
const LEAST_SLOTS = 8

interface Series {
  readonly name: string
  measure(turn: TurnUsage): number | null
  print(value: number | null): string
}

const SERIES: readonly Series[] = [
  { name: "Context", measure: (turn) => turn.context, print: (tokens) => `${compact(tokens ?? 0)} tokens` },
  { name: "Cost", measure: (turn) => turn.cost, print: dollars },
]

/** Heights from 0 to 1. Where turns share a bar, it shows the largest. */
function barsOf(values: readonly number[], perBar: number): number[] {
  const bars = Array.from({ length: Math.ceil(values.length / perBar) }, (_, bar) =>
    Math.max(...values.slice(bar * perBar, (bar + 1) * perBar)),
  )
  const highest = Math.max(...bars)
  return bars.map((value) => (highest > 0 ? value / highest : 0))
}

const outline = (height: number, bar: number): string => `M${bar} 1v${-Math.max(height, 0.03)}h.8V1z`

interface Props {
  readonly usage: readonly TurnUsage[]
  readonly seq: number | undefined
  select(seq: number): void
}

export function Chart({ usage, seq = 0, select }: Props): JSX.Element | null {
  const [hovered, setHovered] = useState<number>()
  const perBar = Math.ceil(usage.length / MOST_BARS)
  const plots = useMemo(
    () =>
      SERIES.map((series) => {
        const bars = barsOf(
          usage.map((turn) => series.measure(turn) ?? 0),
          perBar,
        )
        return { ...series, bars, all: bars.map(outline).join("") }
      }),
    [usage],
  )
  const index =
    hovered ??
    Math.max(
      usage.findLastIndex((turn) => turn.seq <= seq),
      0,
    )
  const turn = usage[index]
  if (!turn) return null
  const slots = Math.max(Math.ceil(usage.length / perBar), LEAST_SLOTS)
  const turnAt = (event: MouseEvent): number =>
    Math.min(Math.floor(fractionAt(event) * slots) * perBar, usage.length - 1)
  const lit = Math.floor(index / perBar)
  return (
    <section class="chart" aria-label="Context size and cost per turn">
      {plots.map(({ name, bars, all, measure, print }) => (
        <figure key={name} class={name === "Cost" ? "file" : "model"}>
          <figcaption>
            <span>
              {name}, turn {index + 1}
            </span>
            <b>{print(measure(turn))}</b>
          </figcaption>
          <svg
            viewBox={`0 0 ${slots} 1`}
            preserveAspectRatio="none"
            aria-hidden="true"
            onPointerMove={(event) => setHovered(turnAt(event))}
            onPointerLeave={() => setHovered(undefined)}
            onPointerDown={(event) => select((usage[turnAt(event)] ?? turn).seq)}
          >
            <path d={all} />
            <path d={outline(bars[lit] ?? 0, lit)} class="lit" />
          </svg>
        </figure>
      ))}
    </section>
  )
}
