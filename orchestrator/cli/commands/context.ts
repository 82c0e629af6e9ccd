import { misuse } from "../../../spec/errors.ts"
import { defineCommand } from "../command.ts"
import { intFlag, runArgument, textFlag, toggle } from "../flags.ts"
import { contextText } from "../render/context.ts"

export const context = defineCommand("context", {
  description: "Show what the model saw in a request, what compaction dropped, and what broke the prompt cache",
  examples: ["orca context", "orca context --at 42", "orca context --system --out prompts"],
  input: {
    run: runArgument,
    at: intFlag("at", "SEQ", "The request of this event (default: the last)"),
    all: toggle("all", "List every message and tool"),
    system: toggle("system", "Print the system prompt, with this machine's paths and names removed"),
    out: textFlag("out", "DIR", "File the system prompt as DIR/AGENT/MODEL.md"),
  },
  async run({ run, at, all, system, out }, { orca, columns }) {
    if (!system && out === undefined) {
      const result = await orca.context(run, { at })
      return { json: result, text: () => contextText(result, { columns, all }) }
    }
    if (all) throw misuse("--all lists messages, and does not go with --system or --out.")
    const prompt = await orca.systemPrompt(run, { at, out })
    return { json: prompt, text: () => [prompt.file ? `Wrote ${prompt.file}` : prompt.text] }
  },
})
