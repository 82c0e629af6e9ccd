/** Small sums keep two significant digits, so that a cheap model does not look free. */
export function dollars(amount: number | null | undefined): string {
  if (amount === null || amount === undefined) return "-"
  const decimals = amount === 0 ? 2 : Math.min(Math.max(1 - Math.floor(Math.log10(amount)), 2), 8)
  return `$${amount.toFixed(decimals)}`
}
