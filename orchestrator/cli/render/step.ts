// The story of one step, as `why` and `bisect` tell it.
import type { Explanation } from "../../api/index.ts"
import { oneLine } from "../../projections/wording.ts"
import { cyan, dim, type Line, type Text } from "./text.ts"

const LABEL_WIDTH = 11
const WIDTH_OFF_TERMINAL = 160

export type Fact = readonly [label: string, seq: number | string, text: string]

export function factLines(facts: readonly Fact[], columns = WIDTH_OFF_TERMINAL): Text {
  const seqWidth = Math.max(...facts.map(([, seq]) => String(seq).length))
  return facts.map(([label, seq, text]) => {
    const lead = `  ${label.padEnd(LABEL_WIDTH)}${String(seq).padStart(seqWidth)}  `
    return [dim(lead), oneLine(text, Math.max(columns - lead.length, 20))]
  })
}

/** In the order in which it happened. */
export function stepFacts(step: Omit<Explanation, "author">): Fact[] {
  const { prompt, subAgent, read, said, toolCall, command, others } = step
  const exit = typeof command?.exitCode === "number" ? `  (exit ${command.exitCode})` : ""
  const facts: (Fact | null | false)[] = [
    prompt && ["prompt", prompt.seq, prompt.text],
    subAgent && ["sub-agent", subAgent.seq, `${subAgent.name}: ${subAgent.text}`],
    ...read.map(({ seq, call, text }): Fact => ["had read", seq, `${oneLine(call, 60)} → ${text}`]),
    said && ["model said", said.seq, said.text],
    toolCall && ["tool call", toolCall.seq, `${toolCall.name} ${toolCall.summary}`],
    command && command.seq !== toolCall?.seq && ["command", command.seq, command.text + exit],
  ]
  const known = facts.filter((fact) => fact !== null && fact !== false).sort((a, b) => Number(a[1]) - Number(b[1]))
  return [...known, ...others.map(({ seq, text }): Fact => ["or else", seq, text])]
}

/** The step in a few words. */
export const stepName = ({ command, toolCall }: Pick<Explanation, "command" | "toolCall">): string =>
  command
    ? `\`${oneLine(command.text, 70)}\``
    : toolCall
      ? `a call to ${oneLine(toolCall.name, 40)}`
      : "an edit in the model's answer"

export function nextSteps(steps: readonly (readonly [title: string, command: string | null])[]): Text {
  const given = steps.filter(([, command]) => command !== null)
  const width = Math.max(...given.map(([title]) => title.length)) + 3
  return given.length > 0
    ? ["", ...given.map(([title, command]): Line => [`${title}:`.padEnd(width), cyan(command ?? "")])]
    : []
}
