// What the page is showing, as the part of its address after the #.
import { useEffect, useState } from "preact/hooks"
import type { PageModel } from "../model.ts"

export interface Place {
  readonly runId?: string
  readonly seq?: number
  readonly sideBySide?: boolean
}

export function linkTo({ runId, seq, sideBySide }: Place): string {
  const parts = [sideBySide && "side-by-side", runId, seq]
  return `#${parts.filter((part) => part !== undefined && part !== false).join("/")}`
}

export function placeOf(hash: string): Place {
  const parts = hash.slice(1).split("/")
  const seq = parts.find((part) => /^\d+$/.test(part))
  return {
    sideBySide: parts.includes("side-by-side"),
    runId: parts.find((part) => part.startsWith("run_")),
    seq: seq === undefined ? undefined : Number(seq),
  }
}

/** Browsers refuse an address that changes at the pace of a held key. */
const ADDRESS_DELAY_MS = 120

export function usePlace(model: PageModel): [Place, (place: Place) => void] {
  const current = (): Place =>
    location.hash.length > 1 ? placeOf(location.hash) : { sideBySide: model.opensSideBySide }
  const [place, setPlace] = useState(current)
  useEffect(() => {
    const onChange = (): void => setPlace(current())
    addEventListener("hashchange", onChange)
    return () => removeEventListener("hashchange", onChange)
  }, [])
  useEffect(() => {
    if (place.runId === undefined && place.seq === undefined) return
    const timer = setTimeout(() => history.replaceState(null, "", linkTo(place)), ADDRESS_DELAY_MS)
    return () => clearTimeout(timer)
  }, [place])
  return [place, setPlace]
}
