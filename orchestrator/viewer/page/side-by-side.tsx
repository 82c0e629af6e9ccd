import type { JSX } from "preact"
import { useEffect, useMemo, useState } from "preact/hooks"
import type { Row, RunView, SideBySide } from "../model.ts"
import { DetailPane, useSheet } from "./detail/pane.tsx"
import { EventList } from "./event-list.tsx"
import { Notices, Pill, Stats } from "./header.tsx"
import { useKeys } from "./keys.tsx"
import { linkTo, type Place } from "./place.ts"
import { positionOf, rowAt, stepFrom } from "./run-index.ts"
import { steppingKeys } from "./run-page.tsx"

interface Props {
  readonly runs: readonly RunView[]
  readonly sideBySide: SideBySide
  readonly place: Place
  go(place: Place): void
}

export function SideBySidePage({ runs, sideBySide, place, go }: Props): JSX.Element {
  const [withShared, setWithShared] = useState(false)
  const columns = useMemo(
    () =>
      sideBySide.columns.flatMap(({ runId, partsAt }) => {
        const run = runs.find(({ id }) => id === runId)
        if (!run) return []
        const from = withShared ? 0 : partsAt === undefined ? run.rows.length : positionOf(run, partsAt)
        return { run, rows: run.rows.slice(from).filter((row) => !row.routine) }
      }),
    [sideBySide, withShared],
  )
  const current = columns.find(({ run }) => run.id === place.runId) ?? columns[1]
  const selected = current && (rowAt(current.run, place.seq) ?? current.rows[0])
  const sheet = useSheet(place.seq !== undefined)
  const select = (run: RunView, row: Row | undefined): void => go({ sideBySide: true, runId: run.id, seq: row?.seq })
  const cross = (steps: number): void => {
    const next = current && columns[columns.indexOf(current) + steps]
    const index = selected && current ? Math.max(current.rows.indexOf(selected), 0) : 0
    if (next) select(next.run, next.rows[index] ?? next.rows.at(-1))
  }
  useEffect(() => {
    if (place.runId)
      document.getElementById(`column-${place.runId}`)?.scrollIntoView({ block: "nearest", inline: "nearest" })
  }, [place.runId])
  useKeys({
    ...steppingKeys((steps) => current && select(current.run, stepFrom(current.run, current.rows, selected, steps))),
    ...sheet.keys,
    ArrowRight: () => cross(1),
    ArrowLeft: () => cross(-1),
  })
  return (
    <>
      <header class="heading">
        <div class="about">
          <h1>{runs[0]?.title}</h1>
          <p>{sideBySide.summary}</p>
        </div>
        <button type="button" aria-pressed={withShared} onClick={() => setWithShared(!withShared)}>
          {withShared ? "Hide" : "Show"} the shared start
        </button>
      </header>
      <main class="compared">
        <div class="columns">
          {columns.map(({ run, rows }) => (
            <section key={run.id} id={`column-${run.id}`} class="column" aria-label={run.id}>
              <div class="column-head">
                <h2>
                  <a href={linkTo({ runId: run.id })}>{run.role}</a>
                  <Pill {...run.outcome} />
                  <code class="muted">{run.id}</code>
                </h2>
                <Stats run={run} />
                <Notices run={run} />
              </div>
              <EventList
                label={`Events of ${run.id}`}
                runId={run.id}
                rows={rows}
                selected={run === current?.run ? selected : undefined}
                whenEmpty="Nothing follows the shared start."
                open={(row) => {
                  select(run, row)
                  sheet.open()
                }}
              />
            </section>
          ))}
        </div>
        {current && <DetailPane run={current.run} row={selected} sheet={sheet} />}
      </main>
    </>
  )
}
