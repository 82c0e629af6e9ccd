import { misuse } from "../../spec/errors.ts"

const AGES = new Map(Object.entries({ s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 }))
const TIMES = new Map(Object.entries({ ms: 1, "": 1e3, s: 1e3, m: 60e3, h: 3600e3 }))
const SIZES = new Map<string, number>([
  ["b", 1],
  ...[..."kmgt"].flatMap((letter, index): [string, number][] => [
    [letter, 1000 ** (index + 1)],
    [`${letter}b`, 1000 ** (index + 1)],
    [`${letter}ib`, 1024 ** (index + 1)],
  ]),
])

/** An age or a size needs its unit, since a wrong guess would remove runs. */
function amount(text: string | undefined, units: ReadonlyMap<string, number>, hint: string): number | undefined {
  if (text === undefined) return undefined
  const [, number, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/i.exec(text.trim()) ?? []
  // As an age, "3M" may mean months or minutes.
  const factor = units === AGES && unit === "M" ? undefined : units.get(unit.toLowerCase())
  if (!number || !factor) throw misuse(`${hint}, and not "${text}".`)
  return Math.round(Number(number) * factor)
}

export const ageIn = (text: string | undefined): number | undefined =>
  amount(text, AGES, "--older-than takes an age such as 30m, 12h, 7d or 2w")

export const sizeIn = (text: string | undefined): number | undefined =>
  amount(text, SIZES, "--max-size takes a size such as 500MB or 2GB")

export const timeIn = (text: string | undefined): number | undefined =>
  amount(text, TIMES, "--timeout takes a time such as 90s, 10m or 1h")
