import type { GcResult } from "../../api/index.ts"
import { count, size } from "../../projections/units.ts"
import { ageIn, sizeIn } from "../amounts.ts"
import { defineCommand } from "../command.ts"
import { intFlag, textFlag, toggle } from "../flags.ts"
import { dim, type Text } from "../render/text.ts"

const WHY_SPARED = { live: "it is being written", parent: "a kept run came from it", unreadable: "it cannot be read" }

const gcText = ({ dryRun, removed, removedComparisons, kept, spared, freedBytes, keptBytes }: GcResult): Text => [
  ...[...removed, ...removedComparisons].map((id) => `${dryRun ? "would remove" : "removed"} ${id}`),
  ...spared.map(({ runId, reason }) => dim(`kept ${runId}: ${WHY_SPARED[reason]}`)),
  `${dryRun ? "Would remove" : "Removed"} ${count(removed.length, "run")} (${size(freedBytes)}), leaving ${kept.length} (${size(keptBytes)}).`,
]

export const gc = defineCommand("gc", {
  description: "Remove old runs. With several rules, a run stays if any of them keeps it",
  examples: ["orca gc --older-than 7d", "orca gc --keep 20 --dry-run", "orca gc --max-size 2GB"],
  input: {
    olderThan: textFlag("older-than", "AGE", "Remove runs older than 12h, 7d, 2w…"),
    keep: intFlag("keep", "N", "Keep the newest N runs"),
    maxSize: textFlag("max-size", "SIZE", "Keep the newest that fit in 500MB, 2GB…"),
    dryRun: toggle("dry-run", "Only say what would go"),
  },
  async run({ olderThan, maxSize, ...options }, { orca }) {
    const result = await orca.gc({
      ...options,
      olderThanMs: ageIn(olderThan),
      maxBytes: sizeIn(maxSize),
    })
    return { json: result, text: () => gcText(result) }
  },
})
