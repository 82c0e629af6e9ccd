// How far a handful of passes and fails can be believed.
import { groupBy } from "../../spec/collections.ts"
import { sumOfCosts } from "../projections/cost.ts"
import type { Difference, ModelScore, Trial, Verdict } from "./comparison.ts"

const Z_95 = 1.959964
const SIGNIFICANT = 0.05

type Counts = Pick<ModelScore, "passes" | "fails">

/** Wilson's, because the usual one claims certainty after three passes in three. */
export function passInterval({ passes, fails }: Counts): [number, number] | null {
  const total = passes + fails
  if (total === 0) return null
  const centre = passes + Z_95 ** 2 / 2
  const spread = Z_95 * Math.sqrt((passes * fails) / total + Z_95 ** 2 / 4)
  const scale = total + Z_95 ** 2
  return [passes === 0 ? 0 : (centre - spread) / scale, fails === 0 ? 1 : (centre + spread) / scale]
}

function logChoose(total: number, taken: number): number {
  let sum = 0
  for (let index = 1; index <= taken; index++) sum += Math.log((total - taken + index) / index)
  return sum
}

/** Fisher's exact test: the chance of a split at least this uneven if both models were equally good. */
export function fisherExact(a: Counts, b: Counts): number {
  const [sizeA, sizeB, passes] = [a.passes + a.fails, b.passes + b.fails, a.passes + b.passes]
  const chanceOf = (inA: number): number =>
    Math.exp(logChoose(sizeA, inA) + logChoose(sizeB, passes - inA) - logChoose(sizeA + sizeB, passes))
  const observed = chanceOf(a.passes) * (1 + 1e-9)
  let sum = 0
  for (let inA = Math.max(0, passes - sizeB); inA <= Math.min(sizeA, passes); inA++) {
    const chance = chanceOf(inA)
    if (chance <= observed) sum += chance
  }
  return Math.min(sum, 1)
}

export function scoresOf(results: readonly Trial[]): ModelScore[] {
  return [...groupBy(results, ({ model }) => model)].map(([model, trials]) => {
    const counted = (wanted: Verdict): number => trials.filter(({ verdict }) => verdict === wanted).length
    const counts = { passes: counted("pass"), fails: counted("fail") }
    return {
      model,
      control: trials.some(({ control }) => control),
      ...counts,
      errors: counted("error"),
      interval: passInterval(counts),
      cost: sumOfCosts(trials.map(({ cost }) => cost)),
    }
  })
}

const rate = ({ passes, fails }: Counts): number => passes / (passes + fails)

/** Among many pairs one will look different by luck, so each is held to Holm's stricter standard. */
export function differencesOf(scores: readonly ModelScore[]): Difference[] {
  const ranked = scores.filter(({ interval }) => interval).sort((a, b) => rate(b) - rate(a))
  const pairs = ranked
    .flatMap((better, index) =>
      ranked.slice(index + 1).map((worse) => ({ better, worse, p: fisherExact(better, worse) })),
    )
    .sort((a, b) => a.p - b.p)
  let p = 0
  return pairs.flatMap(({ better, worse, p: alone }, index) => {
    p = Math.min(Math.max(p, alone * (pairs.length - index)), 1)
    if (rate(better) === rate(worse)) return []
    return [{ better: better.model, worse: worse.model, p, couldBeChance: p >= SIGNIFICANT }]
  })
}
