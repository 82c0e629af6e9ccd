import type { JSX } from "preact"
import { useLayoutEffect, useState } from "preact/hooks"
import { count } from "../../projections/units.ts"
import type { Row, RunView } from "../model.ts"
import { Chart } from "./chart.tsx"
import { DetailPane, useSheet } from "./detail/pane.tsx"
import { EventList } from "./event-list.tsx"
import { NO_FILTER, useFilteredRows } from "./filter.ts"
import { Header } from "./header.tsx"
import { useKeys } from "./keys.tsx"
import type { Place } from "./place.ts"
import { usePlayer } from "./player.ts"
import { positionOf, rowAt, stepFrom } from "./run-index.ts"
import { TimeStrip } from "./time-strip.tsx"
import { Toolbar } from "./toolbar.tsx"

const PAGE_OF_ROWS = 15

export const steppingKeys = (step: (steps: number) => void): Record<string, () => void> => ({
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  j: () => step(1),
  k: () => step(-1),
  PageDown: () => step(PAGE_OF_ROWS),
  PageUp: () => step(-PAGE_OF_ROWS),
  End: () => step(Number.POSITIVE_INFINITY),
  Home: () => step(Number.NEGATIVE_INFINITY),
})

interface Props {
  readonly run: RunView
  readonly seq: number | undefined
  readonly isLive: boolean
  go(place: Place): void
}

export function RunPage({ run, seq, isLive, go }: Props): JSX.Element {
  const [filter, setFilter] = useState(NO_FILTER)
  const { shown, isSearching } = useFilteredRows(run, filter)
  // With nothing chosen, a live page stays on the newest event.
  const selected = rowAt(run, seq) ?? (isLive ? shown.at(-1) : (rowAt(run, run.focus) ?? shown[0]))
  const player = usePlayer(shown, selected, (row) => go({ runId: run.id, seq: row.seq }))
  const sheet = useSheet(seq !== undefined)
  const select = (row: Row | undefined): void => {
    player.pause()
    if (row) go({ runId: run.id, seq: isLive && row === shown.at(-1) ? undefined : row.seq })
  }
  const stepAmong = (test: (row: Row) => unknown, steps: number): void =>
    select(stepFrom(run, shown.filter(test), selected, steps))
  const isTurn = (row: Row): boolean => row.type === "model.request"
  const nextFailure = (): Row | undefined => {
    const failures = shown.filter((row) => row.failed)
    return failures.find((row) => positionOf(run, row.seq) > positionOf(run, selected?.seq)) ?? failures[0]
  }
  useKeys({
    ...steppingKeys((steps) => select(stepFrom(run, shown, selected, steps))),
    ...sheet.keys,
    ArrowRight: () => stepAmong(isTurn, 1),
    ArrowLeft: () => stepAmong(isTurn, -1),
    f: () => select(nextFailure()),
    c: () => select(rowAt(run, selected?.cause?.seq)),
    " ": player.toggle,
    "/": () => document.querySelector("input")?.select(),
  })
  useLayoutEffect(() => {
    document.title = `${run.title} · orca`
  }, [run.title])

  const tally = isSearching ? "Searching…" : count(shown.length, "event")
  return (
    <>
      <Header run={run} />
      <div class="overview">
        <TimeStrip run={run} now={player.now ?? selected?.at} select={select} />
        <Chart usage={run.usage} seq={selected?.seq} select={(turn) => select(rowAt(run, turn))} />
      </div>
      <main class="split">
        <section class="events">
          <Toolbar run={run} filter={filter} player={player} tally={tally} setFilter={setFilter} />
          <EventList
            label="Events"
            runId={run.id}
            rows={shown}
            selected={selected}
            whenEmpty={isSearching ? "" : "No event matches."}
            open={(row) => {
              select(row)
              sheet.open()
            }}
          />
        </section>
        <DetailPane run={run} row={selected} sheet={sheet} />
      </main>
    </>
  )
}
