import { useLayoutEffect, useRef, useState } from "preact/hooks"
import type { Row } from "../model.ts"

export interface Player {
  /** The moment of the run that is playing. Absent when paused. */
  readonly now?: number
  readonly speed: number
  setSpeed(speed: number): void
  toggle(): void
  pause(): void
}

/** Selects each row when its moment comes. */
export function usePlayer(rows: readonly Row[], selected: Row | undefined, select: (row: Row) => void): Player {
  const [now, setNow] = useState<number>()
  const [speed, setSpeed] = useState(1)
  const latest = useRef({ rows, selected, select, speed })
  latest.current = { rows, selected, select, speed }

  useLayoutEffect(() => {
    if (now === undefined) return
    let [position, lastFrame] = [now, performance.now()]
    const advance = (): void => {
      const { rows, selected, select, speed } = latest.current
      position += (performance.now() - lastFrame) * speed
      lastFrame = performance.now()
      const due = rows.findLast((row) => row.at <= position)
      if (due && due !== selected) select(due)
      const isOver = due === rows.at(-1)
      setNow(isOver ? undefined : position)
      if (!isOver) frame = requestAnimationFrame(advance)
    }
    let frame = requestAnimationFrame(advance)
    return () => cancelAnimationFrame(frame)
  }, [now === undefined])

  const start = selected && selected.at < (rows.at(-1)?.at ?? 0) ? selected : rows[0]
  return {
    now,
    speed,
    setSpeed,
    toggle: () => setNow(now === undefined ? start?.at : undefined),
    pause: () => setNow(undefined),
  }
}
