import { someOf } from "../../../spec/collections.ts"
import type { ScrubResult } from "../../api/index.ts"
import { count } from "../../projections/units.ts"
import { defineCommand } from "../command.ts"
import { repeatedFlag, runArgument, toggle } from "../flags.ts"
import { red, type Text, yellow } from "../render/text.ts"
import { withProgress } from "../terminal.ts"

const MOST_NAMED = 8

function byPart(findings: ScrubResult["cleaned"]): string[] {
  return [...new Set(findings.map(({ part }) => part))].map((part) => {
    const places = findings.filter((finding) => finding.part === part).map(({ place }) => place)
    return `  ${part}: ${someOf(places, MOST_NAMED)}`
  })
}

function scrubText(
  { runId, dryRun, changed, cleaned, uncleaned, alsoIn, unsearched }: ScrubResult,
  dropFs: boolean,
): Text {
  const rules = [...new Set(cleaned.flatMap((finding) => finding.rules))]
  const what = [
    ...(cleaned.length > 0 ? [`${count(cleaned.length, "place")} cleaned (${someOf(rules, MOST_NAMED)})`] : []),
    ...(dropFs ? ["snapshots removed"] : []),
  ]
  const canDrop = uncleaned.some(({ part }) => part === "snapshots")
  return [
    changed
      ? `${dryRun ? "Would scrub" : "Scrubbed"} ${runId}: ${what.join(", ")}`
      : `Nothing was changed in ${runId}.`,
    ...byPart(cleaned),
    ...(cleaned.some(({ part }) => part === "history")
      ? ["Git history that holds it is left out, so a replay takes that from the checkout or does without."]
      : []),
    ...(uncleaned.length > 0 ? [[red("Still there"), ", in binary or other content that is not text:"]] : []),
    ...byPart(uncleaned),
    ...(canDrop ? ["--drop-fs removes the snapshots altogether."] : []),
    ...(alsoIn.length > 0 ? [[yellow("Also in: "), alsoIn.join(", ")]] : []),
    ...(unsearched.length > 0 ? [[yellow("Could not search: "), unsearched.join(", ")]] : []),
  ]
}

export const scrub = defineCommand("scrub", {
  description: "Remove text and secrets from a run, its snapshots included",
  examples: ['orca scrub --match "Acme Corp" --dry-run', "orca scrub 3fa9 --regex 'CUST-[0-9]+' --drop-fs"],
  input: {
    run: runArgument,
    match: repeatedFlag("match", "TEXT", "Exact text to remove"),
    regex: repeatedFlag("regex", "PATTERN", "A JavaScript regular expression whose matches to remove"),
    dryRun: toggle("dry-run", "Only say what would change"),
    dropFs: toggle("drop-fs", "Remove the snapshots instead of rewriting them"),
  },
  async run({ run, ...options }, { orca }) {
    const result = await orca.scrub(run, { ...options, ...withProgress() })
    return { json: result, text: () => scrubText(result, options.dropFs), exitCode: result.ok ? 0 : 1 }
  },
})
