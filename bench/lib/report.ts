/** One figure of orca's, beside what it is measured against in the same run. */
export interface Row {
  readonly work: string
  readonly unit: string
  readonly orca: number
  /** By name. The ratio is to the best of them. */
  readonly baselines?: Readonly<Record<string, number>>
  /** A bound on the ratio or, with no baseline, on the figure itself. */
  readonly atMost?: number
  readonly atLeast?: number
}

/** What a file in suites/ exports by default. */
export type Suite = (report: (row: Row) => void) => Promise<void>

const rounded = (value: number): string =>
  Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 })

export const TABLE_HEAD = "| Work | orca | Baseline | Ratio | Target |\n| --- | --- | --- | --- | --- |"

export function tableRow({ work, unit, orca, baselines = {}, atMost, atLeast }: Row): string {
  const figures = Object.values(baselines)
  const ratio = figures.length > 0 ? orca / (atLeast === undefined ? Math.min : Math.max)(...figures) : undefined
  const isMet = (ratio ?? orca) <= (atMost ?? Infinity) && (ratio ?? orca) >= (atLeast ?? -Infinity)
  const bound = atLeast === undefined ? atMost !== undefined && `≤ ${atMost}` : `≥ ${atLeast}`
  const cells = [
    work,
    `${rounded(orca)} ${unit}`,
    Object.entries(baselines)
      .map(([name, value]) => `${name} ${rounded(value)} ${unit}`)
      .join(", "),
    ratio === undefined ? "" : rounded(ratio),
    bound ? `${bound}${ratio === undefined ? ` ${unit}` : ""}: ${isMet ? "met" : "**missed**"}` : "",
  ]
  return `| ${cells.join(" | ")} |`
}
