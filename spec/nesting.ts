// JSON can be parsed to any depth, but everything that walks it afterwards would run out of stack.
import { LIMITS } from "./limits.ts"

export const TOO_DEEP = `it is nested past the limit of ${LIMITS.nesting} levels.`

function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false
  if (levels === 0) return true
  return (Array.isArray(value) ? value : Object.values(value)).some((item) => isDeeperThan(item, levels - 1))
}

export const problemWithNesting = (value: unknown): string | undefined =>
  isDeeperThan(value, LIMITS.nesting) ? TOO_DEEP : undefined

/** A copy with null for whatever lies past the limit. */
export function withinNesting(value: unknown, levels: number = LIMITS.nesting): unknown {
  if (typeof value !== "object" || value === null) return value
  if (levels === 0) return null
  if (Array.isArray(value)) return value.map((item) => withinNesting(item, levels - 1))
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withinNesting(item, levels - 1)]))
}
