import type { WhyResult } from "../../api/index.ts"
import { when } from "../../projections/units.ts"
import { oneLine } from "../../projections/wording.ts"
import { defineCommand } from "../command.ts"
import { argument, optionalArgument } from "../flags.ts"
import { type Fact, factLines, nextSteps, stepFacts, stepName } from "../render/step.ts"
import { bold, dim, type Line, type Text } from "../render/text.ts"

const VERBS = { added: "created", modified: "last changed", deleted: "deleted" }

function verdict(result: WhyResult): Line {
  const { path, line, change, author, certain } = result
  const subject = bold(line === null ? path : `${path}:${line}`)
  if (author === "unknown") return ["No recorded step accounts for ", subject, "."]
  const moved = change?.movedTo && `moved to ${change.movedTo}`
  const verb = line === null ? (moved ?? VERBS[change?.status ?? "deleted"]) : "written"
  if (author === "outside") return [subject, ` was ${verb}, but by no step of the agent.`]
  return [subject, ` was ${certain ? "" : "probably "}${verb} by `, bold(stepName(result)), "."]
}

function caveat({ author, change, certain, others, line }: WhyResult): string | undefined {
  if (author === "outside" && change)
    return "No tool call or command accounts for it: it was you, a background process, or the agent's own code."
  if (certain) return undefined
  return others.length > 0
    ? "Several steps were at work at the time, and any of them fits."
    : `It was at work at the time, but does not name the ${line === null ? "file" : "line's text"}. An edit of your own just then would look the same.`
}

function whyText(result: WhyResult, columns: number | undefined): Text {
  const { runId, turn, change, lineText, note, namedBy, restore, fork } = result
  const where = [runId, when(change?.time), turn && `turn ${turn}`, `seq ${result.seq ?? change?.seq}`]
  const facts = [
    ...stepFacts(result),
    ...namedBy.map(({ runId, seq, text }): Fact => ["named by", `${runId} ${seq}`, text]),
  ]
  return [
    verdict(result),
    ...(lineText === null ? [] : [[dim("  > "), oneLine(lineText)]]),
    ...(change ? [dim(where.filter(Boolean).join(" · "))] : []),
    ...[caveat(result), note].flatMap((sentence) => sentence ?? []),
    ...(facts.length > 0 ? ["", ...factLines(facts, columns)] : []),
    ...nextSteps([
      [change?.status === "modified" ? "Get the old version" : "Get it back", restore],
      ["Fork just before", fork],
    ]),
  ]
}

export const why = defineCommand("why", {
  description: "Name the step that wrote a line or deleted a file, and what led to it",
  examples: ["orca why migrations/004_users.sql", "orca why src/db.ts:42"],
  input: {
    target: argument("path[:line]", "A file, a line of it, or a folder"),
    run: optionalArgument("run", "The run to look in. The default is every recording, newest first"),
  },
  async run({ target, run }, { orca, columns }) {
    const result = await orca.why(target, run)
    return { json: result, text: () => whyText(result, columns), exitCode: result.author === "unknown" ? 1 : 0 }
  },
})
