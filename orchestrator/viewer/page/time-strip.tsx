import type { JSX } from "preact"
import { useMemo } from "preact/hooks"
import { elapsed } from "../figures.ts"
import { type Lane, lanesOf, stretchesOf } from "../lanes.ts"
import type { Row, RunView } from "../model.ts"

const WIDTH = 1000
const LEAST_WIDTH = 3
const TICKS = [0, 0.25, 0.5, 0.75, 1]

/** How far along its element a pointer is, from 0 to 1. */
export function fractionAt({ clientX, currentTarget }: MouseEvent): number {
  const { left, width } = (currentTarget as Element).getBoundingClientRect()
  return Math.min(Math.max((clientX - left) / width, 0), 1)
}

const distance = ({ at, until = at }: Row, ms: number): number => Math.max(at - ms, ms - until, 0)

const nearest = ({ rows }: Lane, ms: number): Row =>
  rows.reduce((best, row) => (distance(row, ms) < distance(best, ms) ? row : best))

interface Props {
  readonly run: RunView
  /** The moment to mark. */
  readonly now: number | undefined
  select(row: Row): void
}

export function TimeStrip({ run, now, select }: Props): JSX.Element {
  const length = Math.max(run.rows.at(-1)?.at ?? 0, 1)
  const lanes = useMemo(() => {
    const outline = (rows: readonly Row[]): string =>
      stretchesOf(rows, (ms) => (ms / length) * WIDTH, LEAST_WIDTH)
        .map(([from, to]) => `M${from.toFixed(1)} 0H${to.toFixed(1)}V1H${from.toFixed(1)}z`)
        .join("")
    return lanesOf(run).map((lane) => ({
      ...lane,
      all: outline(lane.rows),
      failed: outline(lane.rows.filter((row) => row.failed)),
    }))
  }, [run])
  return (
    <section class="strip" aria-label="Time strip">
      <div class="ticks">
        {TICKS.map((tick) => (
          <span key={tick}>{tick === 0 ? "0" : elapsed(tick * length)}</span>
        ))}
      </div>
      <div class="lanes">
        {lanes.map((lane, index) => {
          const pick = (event: PointerEvent): void => {
            if (event.buttons === 1) select(nearest(lane, fractionAt(event) * length))
          }
          return (
            <div class={`lane ${lane.family}`} key={index}>
              <span title={lane.name}>{lane.name}</span>
              <svg
                viewBox={`0 0 ${WIDTH} 1`}
                preserveAspectRatio="none"
                aria-hidden="true"
                onPointerDown={pick}
                onPointerMove={pick}
              >
                <path d={lane.all} />
                <path d={lane.failed} class="failed" />
              </svg>
            </div>
          )
        })}
        {now !== undefined && <i class="playhead" style={{ "--along": String(Math.min(now / length, 1)) }} />}
      </div>
    </section>
  )
}
