/** For a whole number. `toLocaleString` would spend a tenth of a short command's time on loading the locale. */
export const grouped = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",")

export const count = (amount: number, noun: string): string => `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3)
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${["B", "kB", "MB", "GB"][power]}`
}

/** In the user's time zone, to the minute. */
export function when(iso: string | undefined): string {
  const time = new Date(iso ?? "")
  if (Number.isNaN(time.getTime())) return "-"
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ")
}

/** Small sums keep two significant digits, so that a cheap model does not look free. */
export function dollars(amount: number | null | undefined): string {
  if (amount === null || amount === undefined) return "-"
  const decimals = amount === 0 ? 2 : Math.min(Math.max(1 - Math.floor(Math.log10(amount)), 2), 8)
  return `$${amount.toFixed(decimals)}`
}
