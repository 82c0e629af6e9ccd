// What the page is showing, as the part of its address after the #.
import { useLayoutEffect, useRef, useState } from "preact/hooks"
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
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  useLayoutEffect(() => {
    const onChange = (): void => setPlace(current())
    addEventListener("hashchange", onChange)
    return () => removeEventListener("hashchange", onChange)
  }, [])
  const go = (next: Place): void => {
    const { hash } = location
    setPlace(next)
    clearTimeout(timer.current)
    // A link that was followed in the meantime wins.
    timer.current = setTimeout(
      () => location.hash === hash && history.replaceState(null, "", linkTo(next)),
      ADDRESS_DELAY_MS,
    )
  }
  return [place, go]
}
