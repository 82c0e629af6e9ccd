import { useEffect, useState } from "preact/hooks"
import type { EventData, EventType } from "../../../../spec/events.ts"
import type { EventDetail, Row, RunView } from "../../model.ts"
import { detailIfLoaded, loadDetail } from "../source.ts"

export interface RowProps {
  readonly run: RunView
  readonly row: Row
}

/** Absent for the moment that it takes to unpack. */
export function useDetail(run: RunView, row: Row | undefined): EventDetail | undefined {
  const [, setLoaded] = useState<EventDetail>()
  const detail = row && detailIfLoaded(run.id, row.seq)
  useEffect(() => {
    if (row && !detail) loadDetail(run.id, row.seq).then(setLoaded)
  }, [run.id, row?.seq])
  return detail
}

export function useData<Type extends EventType>(
  run: RunView,
  row: Row | undefined,
  type: Type,
): EventData<Type> | undefined {
  const detail = useDetail(run, row)
  return row?.type === type ? (detail?.data as EventData<Type> | undefined) : undefined
}
