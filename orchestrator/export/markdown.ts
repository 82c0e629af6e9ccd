// A run as a transcript to paste into an issue. Recorded text is fenced or escaped, so none of it is read as markup.
import { isEvent, type TraceEvent } from "../../spec/events.ts"
import { promptOf, textOf } from "../../spec/parts.ts"
import { commandLineOf } from "../projections/commands.ts"
import { modelOf } from "../projections/exchanges.ts"
import { type Links, linksOf, type ToolCall } from "../projections/links.ts"
import { threadsByEvent } from "../projections/threads.ts"
import { dollars } from "../projections/units.ts"
import { elapsed } from "../viewer/figures.ts"
import { overviewOf } from "../viewer/overview.ts"
import { partsAsText, readable } from "./readable.ts"
import type { Subject } from "./subject.ts"

const escaped = (text: string): string =>
  readable(text.trim())
    .replace(/[\\`*_[\]<>#|~&$@]/g, "\\$&")
    .replace(/^([ \t]*)([-=]+[ \t]*)$/gm, "$1\\$2")

const inline = (text: string): string => escaped(text).replace(/\s+/g, " ")

function fenced(text: string, language = "text"): string {
  const content = readable(text).trimEnd()
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = "`".repeat(longest + 1)
  return `${fence}${language}\n${content}\n${fence}`
}

function callBlocks(call: ToolCall, { resultOfCall }: Links): string[] {
  const { name, input } = call.data
  const line = commandLineOf(call) ?? (typeof input === "string" ? input : undefined)
  const result = resultOfCall.get(call.id)?.data
  const asked = [
    `**${inline(name)}** (step ${call.seq})`,
    line ? fenced(line) : fenced(JSON.stringify(input ?? {}, null, 2), "json"),
  ]
  if (!result) return asked
  const summary = `<details><summary>${result.isError ? "Error" : "Result"}</summary>`
  return [...asked, summary, fenced(partsAsText(result.content)), "</details>"]
}

function blocksOf(event: TraceEvent, links: Links, subAgent: string): string[] {
  const turn = links.turnOf.get(event.id)
  if (isEvent(event, "model.request") && turn) {
    const prompt = promptOf(event.data.added)
    return prompt ? [`## Prompt${subAgent}`, escaped(prompt).replace(/^/gm, "> ")] : []
  }
  if (isEvent(event, "model.response") && turn) {
    const { content, error, status } = event.data
    return [
      `## ${inline(modelOf(turn))}${subAgent}`,
      error || status >= 400
        ? `**Failed with HTTP ${status}.** ${inline(error?.message ?? "")}`
        : escaped(textOf(content)),
      ...turn.calls.flatMap((call) => callBlocks(call, links)),
    ]
  }
  if (!isEvent(event, "fs.change")) return []
  const { path, status, diff } = event.data
  return [`**File ${status}:** ${inline(path)}`, diff ? fenced(diff, "diff") : ""]
}

export function* markdownOf({ run, prices }: Subject): Generator<string> {
  const { title, id, agent, outcome, models, turns, tokens, cost, durationMs, notices } = overviewOf(run, prices)
  const facts = {
    Run: id,
    Agent: agent,
    Outcome: outcome.label,
    Models: models.join(", "),
    Turns: turns,
    Tokens: `${tokens.input} in, ${tokens.output} out`,
    Cost: dollars(cost),
    Time: elapsed(durationMs),
  }
  const row = (cells: readonly unknown[]): string => `| ${cells.map((cell) => inline(String(cell))).join(" | ")} |\n`
  yield `# ${inline(title)}\n\n${row(Object.keys(facts))}|${" --- |".repeat(Object.keys(facts).length)}\n${row(Object.values(facts))}`
  if (notices.length > 0) yield `\n## Findings\n\n${notices.map(({ message }) => `- ${inline(message)}\n`).join("")}`
  const [links, threads] = [linksOf(run.events), threadsByEvent(run)]
  for (const event of run.events) {
    const thread = threads.get(event.id)
    const blocks = blocksOf(event, links, thread?.depth ? ` (sub-agent: ${inline(thread.name)})` : "")
    yield* blocks.filter(Boolean).map((block) => `\n${block}\n`)
  }
}
