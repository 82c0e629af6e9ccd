import type { ModelRequest } from "../../conversation.ts"
import { asNumber, asObject } from "../../json.ts"
import { readChoice, readFormat } from "../chat/settings.ts"
import { effortNamed } from "../models.ts"
import { type Losses, type Settings, untranslatable } from "../portable.ts"
import { loseRest } from "../settings.ts"

const KEPT_BY_PROVIDER = {
  previous_response_id: "it continues a response that only the provider holds",
  conversation: "it continues a conversation that only the provider holds",
  prompt: "its prompt is a template that only the provider holds",
  background: "its answer is to be fetched from the provider later",
}

function refuseProviderState(params: ModelRequest["params"]): void {
  for (const [name, why] of Object.entries(KEPT_BY_PROVIDER)) if (params[name]) throw untranslatable(why)
}

export function readSettings({ params }: ModelRequest, losses: Losses): Settings {
  const { max_output_tokens, temperature, top_p, reasoning, tool_choice, parallel_tool_calls, ...others } = params
  const { text, store, include, stream_options, ...rest } = others
  const { format, ...style } = asObject(text)
  const { effort, summary } = asObject(reasoning)
  refuseProviderState(params)
  loseRest(rest, losses)
  loseRest(style, losses, "text.")
  return {
    maxTokens: asNumber(max_output_tokens),
    temperature: asNumber(temperature),
    topP: asNumber(top_p),
    effort: effortNamed(effort ?? (summary && "medium")),
    ...readChoice(tool_choice),
    oneCallAtATime: parallel_tool_calls === false,
    outputSchema: readFormat(format),
  }
}
