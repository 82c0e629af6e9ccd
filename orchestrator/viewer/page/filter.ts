import { useEffect, useMemo, useState } from "preact/hooks"
import { perObject } from "../../../spec/json.ts"
import { chunkOf, type EventDetail, type Row, type RunView } from "../model.ts"
import { loadChunk } from "./source.ts"

export interface Filter {
  readonly text: string
  /** None means all. */
  readonly kinds: readonly string[]
  readonly onlyFailures: boolean
  readonly withRoutine: boolean
}

export const NO_FILTER: Filter = { text: "", kinds: [], onlyFailures: false, withRoutine: false }

/** Raw bytes repeat what the other fields say, and would make every later request a hit. */
function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value]
  if (typeof value !== "object" || value === null) return []
  return Object.entries(value).flatMap(([key, item]) => (key === "wire" ? [] : stringsIn(item)))
}

const fullText = perObject((event: EventDetail) => stringsIn(event.data).join("\n").toLowerCase())

interface Hits {
  readonly text: string
  readonly seqs: ReadonlySet<number>
}

/** The events that hold the text anywhere. It works a chunk at a time, so typing stays quick. */
function useHits(run: RunView, text: string): Hits | undefined {
  const [hits, setHits] = useState<Hits>()
  useEffect(() => {
    let isWanted = text !== ""
    const search = async (): Promise<void> => {
      const seqs = new Set<number>()
      for (const number of new Set(run.rows.map(({ seq }) => chunkOf(seq)))) {
        const chunk = await loadChunk(run.id, number)
        if (!isWanted) return
        for (const event of chunk.values()) if (fullText(event).includes(text)) seqs.add(event.seq)
      }
      setHits({ text, seqs })
    }
    if (isWanted) search()
    return () => {
      isWanted = false
    }
  }, [run, text])
  return hits?.text === text ? hits : undefined
}

export function useFilteredRows(run: RunView, filter: Filter): { shown: readonly Row[]; isSearching: boolean } {
  const text = filter.text.trim().toLowerCase()
  const hits = useHits(run, text)
  const shown = useMemo(() => {
    const { kinds, onlyFailures } = filter
    const withRoutine = filter.withRoutine || onlyFailures || text !== ""
    return run.rows.filter(
      (row) =>
        (withRoutine || !row.routine) &&
        (kinds.length === 0 || kinds.includes(row.kind)) &&
        (!onlyFailures || row.failed) &&
        (text === "" || hits?.seqs.has(row.seq) || `${row.what} ${row.detail}`.toLowerCase().includes(text)),
    )
  }, [run, filter, hits])
  return { shown, isSearching: text !== "" && !hits }
}
