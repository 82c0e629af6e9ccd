// Figures as the page and the cards print them.

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 })

export const compact = (amount: number): string => COMPACT.format(amount)

export function elapsed(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`
  const seconds = Math.round(ms / 1000)
  const minutes = Math.floor(seconds / 60)
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`
}

/** A moment of a run, such as 1:07.25. */
export const moment = (ms: number): string =>
  `${Math.floor(ms / 60_000)}:${(Math.floor((ms % 60_000) / 10) / 100).toFixed(2).padStart(5, "0")}`
