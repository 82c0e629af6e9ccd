import type { ModelRequest } from "../conversation.ts"
import type { FunctionTool, Portable, Settings } from "./portable.ts"
import { standardSchema } from "./schemas.ts"
import { portableName } from "./tools.ts"
import { type TurnContext, turnsOf } from "./turns.ts"

/** Not every provider can narrow the choice to several tools, so the others are not offered. */
function narrowed(settings: Settings, { toolbox }: TurnContext): { tools: FunctionTool[]; settings: Settings } {
  const allowed = settings.allowedTools?.map((name) => portableName({ name }))
  const named = toolbox.offered.filter(({ name }) => allowed?.includes(name))
  const isForced = named.length === 1 && settings.toolChoice === "required"
  const tools = isForced || !allowed ? toolbox.offered : named
  const choice = tools.length > 0 ? {} : { toolChoice: undefined, oneCallAtATime: undefined }
  return {
    tools,
    settings: { ...settings, allowedTools: isForced ? named.map(({ name }) => name) : undefined, ...choice },
  }
}

export function portableOf(request: ModelRequest, asked: Settings, context: TurnContext): Portable {
  const { tools, settings } = narrowed(asked, context)
  return {
    system: request.system.filter((text) => text.trim() !== ""),
    turns: turnsOf(request.messages, context),
    tools,
    settings: {
      ...settings,
      stop: settings.stop?.length ? settings.stop : undefined,
      outputSchema: settings.outputSchema && standardSchema(settings.outputSchema),
    },
    stream: request.stream,
  }
}
