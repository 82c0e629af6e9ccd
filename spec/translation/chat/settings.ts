import type { ModelRequest } from "../../conversation.ts"
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from "../../json.ts"
import { effortNamed } from "../models.ts"
import { type Losses, type Settings, untranslatable } from "../portable.ts"
import { loseRest, stringsIn } from "../settings.ts"

const nameOf = (tool: unknown): string => {
  const { name, function: named, custom, type } = asObject(tool)
  return asString(name ?? asObject(named ?? custom).name ?? type) ?? ""
}

/** Responses has the same choices as Chat, with one level less of nesting. */
export function readChoice(choice: unknown): Pick<Settings, "toolChoice" | "allowedTools"> {
  if (choice === "auto" || choice === "none") return { toolChoice: choice }
  if (!isObject(choice)) return { toolChoice: choice === "required" || choice === "any" ? "required" : undefined }
  if (choice.type !== "allowed_tools") return { toolChoice: "required", allowedTools: [nameOf(choice)] }
  const { mode, tools } = asObject(choice.allowed_tools ?? choice)
  return { ...readChoice(mode), allowedTools: asArray(tools).map(nameOf) }
}

export function readFormat(value: unknown): JsonObject | undefined {
  const format = asObject(value)
  if (format.type === "json_object") return {}
  return format.type === "json_schema" ? asObject(asObject(format.json_schema ?? format).schema) : undefined
}

export function readSettings({ params }: ModelRequest, losses: Losses): Settings {
  const { max_tokens, max_completion_tokens, temperature, top_p, stop, reasoning_effort, reasoning, ...others } = params
  const { tool_choice, parallel_tool_calls, response_format, n, stream_options, store, ...rest } = others
  if ((asNumber(n) ?? 1) > 1) throw untranslatable("it asks for several answers at once")
  if (rest.functions) throw untranslatable("it declares its tools in the retired `functions` field")
  if (stringsIn(rest.modalities).includes("audio")) throw untranslatable("it asks for audio")
  loseRest(rest, losses)
  return {
    maxTokens: asNumber(max_completion_tokens ?? max_tokens),
    temperature: asNumber(temperature),
    topP: asNumber(top_p),
    stop: stringsIn(stop),
    effort: effortNamed(reasoning_effort ?? asObject(reasoning).effort ?? (asObject(reasoning).enabled && "medium")),
    ...readChoice(tool_choice),
    oneCallAtATime: parallel_tool_calls === false,
    outputSchema: readFormat(response_format),
  }
}
