import type { ModelRequest } from "../../conversation.ts"
import { asNumber, asObject, isObject, type JsonObject } from "../../json.ts"
import { effortNamed, effortOfBudget } from "../models.ts"
import type { Effort, Losses, Settings } from "../portable.ts"
import { loseRest, stringsIn } from "../settings.ts"

const CHOICES = new Map<unknown, Settings["toolChoice"]>([
  ["auto", "auto"],
  ["none", "none"],
  ["any", "required"],
  ["tool", "required"],
])

export function effortOf(thinking: JsonObject, effort: unknown): Effort | undefined {
  if (thinking.type === undefined) return effortNamed(effort)
  if (thinking.type === "disabled") return "none"
  const budget = asNumber(thinking.budget_tokens)
  return effortNamed(effort) ?? (budget === undefined ? "high" : effortOfBudget(budget))
}

export function readSettings({ params }: ModelRequest, losses: Losses): Settings {
  const { max_tokens, temperature, top_p, stop_sequences, thinking, tool_choice, output_config, ...others } = params
  const { output_format, anthropic_version, ...rest } = others
  const { effort, format = output_format, ...config } = asObject(output_config)
  const choice = asObject(tool_choice)
  loseRest(rest, losses)
  loseRest(config, losses, "output_config.")
  return {
    maxTokens: asNumber(max_tokens),
    temperature: asNumber(temperature),
    topP: asNumber(top_p),
    stop: stringsIn(stop_sequences),
    effort: effortOf(asObject(thinking), effort),
    toolChoice: CHOICES.get(choice.type),
    allowedTools: choice.type === "tool" ? stringsIn(choice.name) : undefined,
    oneCallAtATime: choice.disable_parallel_tool_use === true,
    outputSchema: isObject(format) ? asObject(format.schema) : undefined,
  }
}
