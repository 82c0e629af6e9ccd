import { Flag } from "effect/cli"
import { misuse } from "../../../spec/errors.ts"
import type { GcResult } from "../../api/index.ts"
import { defineCommand, optional, toggle } from "../command.ts"
import { dim, type Text } from "../render/text.ts"
import { count, size } from "../render/units.ts"

const AGES = new Map(Object.entries({ s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 }))
const SIZES = new Map<string, number>([
  ["b", 1],
  ...[..."kmgt"].flatMap((letter, index): [string, number][] => [
    [letter, 1000 ** (index + 1)],
    [`${letter}b`, 1000 ** (index + 1)],
    [`${letter}ib`, 1024 ** (index + 1)],
  ]),
])

/** The unit is never guessed, since a wrong guess would remove runs. */
function amount(text: string | undefined, units: ReadonlyMap<string, number>, hint: string): number | undefined {
  if (text === undefined) return undefined
  const [, number, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]+)$/i.exec(text.trim()) ?? []
  // As an age, "3M" may mean months or minutes.
  const factor = units === AGES && unit === "M" ? undefined : units.get(unit.toLowerCase())
  if (!factor) throw misuse(`${hint}, and not "${text}".`)
  return Number(number) * factor
}

const WHY_SPARED = { live: "it is being written", parent: "a kept run came from it", unreadable: "it cannot be read" }

const gcText = ({ dryRun, removed, kept, spared, freedBytes, keptBytes }: GcResult): Text => [
  ...removed.map((id) => `${dryRun ? "would remove" : "removed"} ${id}`),
  ...spared.map(({ runId, reason }) => dim(`kept ${runId}: ${WHY_SPARED[reason]}`)),
  `${dryRun ? "Would remove" : "Removed"} ${count(removed.length, "run")} (${size(freedBytes)}), leaving ${kept.length} (${size(keptBytes)}).`,
]

export const gc = defineCommand("gc", {
  description: "Remove old runs. With several rules, a run stays if any of them keeps it",
  examples: ["orca gc --older-than 7d", "orca gc --keep 20 --dry-run", "orca gc --max-size 2GB"],
  input: {
    olderThan: optional(Flag.String("older-than").pipe(Flag.withMetavar("AGE")), "Remove runs older than 12h, 7d, 2w…"),
    keep: optional(Flag.Int("keep").pipe(Flag.withMetavar("N")), "Keep the newest N runs"),
    maxSize: optional(
      Flag.String("max-size").pipe(Flag.withMetavar("SIZE")),
      "Keep the newest that fit in 500MB, 2GB…",
    ),
    dryRun: toggle("dry-run", "Only say what would go"),
  },
  async run({ olderThan, maxSize, ...options }, { orca }) {
    const result = await orca.gc({
      ...options,
      olderThanMs: amount(olderThan, AGES, "--older-than takes an age such as 30m, 12h, 7d or 2w"),
      maxBytes: amount(maxSize, SIZES, "--max-size takes a size such as 500MB or 2GB"),
    })
    return { json: result, text: () => gcText(result) }
  },
})
