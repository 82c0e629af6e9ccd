import type { JSX } from "preact"
import { useLayoutEffect, useRef, useState } from "preact/hooks"
import { moment } from "../figures.ts"
import { familyOf } from "../lanes.ts"
import type { Row } from "../model.ts"
import { Icon } from "./icons.tsx"

/** As in list.css. Rows of one height need no measuring, and only those in view exist. */
const ROW_HEIGHT = 30
const SPARE_ROWS = 8

export const Kind = ({ row }: { row: Row }): JSX.Element => <span class={`kind ${familyOf(row.kind)}`}>{row.kind}</span>

interface Props {
  readonly label: string
  readonly runId: string
  readonly rows: readonly Row[]
  readonly selected: Row | undefined
  readonly whenEmpty: string
  open(row: Row): void
}

export function EventList({ label, runId, rows, selected, whenEmpty, open }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null)
  const [top, setTop] = useState(0)
  useLayoutEffect(() => {
    const list = box.current
    const offset = selected ? rows.indexOf(selected) * ROW_HEIGHT : -1
    if (!list) return
    const beyond = Math.max(list.scrollTop - offset, offset + ROW_HEIGHT - list.scrollTop - list.clientHeight)
    if (offset >= 0 && beyond > ROW_HEIGHT)
      list.scrollTop = offset - Math.floor(list.clientHeight / 2 / ROW_HEIGHT) * ROW_HEIGHT
    else if (offset >= 0 && beyond > 0) list.scrollTop += offset < list.scrollTop ? -beyond : beyond
    setTop(list.scrollTop)
    // A live run's new rows must not pull the list away from where the reader has scrolled.
  }, [selected?.seq, rows[0]?.seq, selected && rows.indexOf(selected)])

  const first = Math.max(Math.min(Math.floor(top / ROW_HEIGHT), rows.length) - SPARE_ROWS, 0)
  const inView = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS)
  const idOf = (row: Row): string => `row-${runId}-${row.seq}`
  return (
    <div
      class="list"
      ref={box}
      role="listbox"
      aria-label={label}
      aria-activedescendant={selected && inView.includes(selected) ? idOf(selected) : undefined}
      tabIndex={0}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
    >
      {rows.length === 0 && <p class="empty">{whenEmpty}</p>}
      <div style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
        {inView.map((row, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and the keys
          <div
            key={row.seq}
            id={idOf(row)}
            role="option"
            aria-selected={row.seq === selected?.seq}
            aria-posinset={first + index + 1}
            aria-setsize={rows.length}
            class={["row", row.failed && "failed", row.subAgent !== undefined && "nested"].filter(Boolean).join(" ")}
            onClick={() => open(row)}
          >
            <span class="seq">{row.seq}</span>
            <Kind row={row} />
            <span class="line">
              <b>{row.what}</b> {row.detail}
            </span>
            {row.checkpoint && (
              <span title="A checkpoint: the run can be forked here">
                <Icon name="fork" />
              </span>
            )}
            <time>{moment(row.at)}</time>
          </div>
        ))}
      </div>
    </div>
  )
}
