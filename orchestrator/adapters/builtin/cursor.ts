import { existsSync } from "node:fs"
import { join } from "node:path"
import {
  asArray,
  asNumber,
  asObject,
  asString,
  defineAdapter,
  flag,
  type JsonObject,
  type OutputEvent,
  parseJson,
} from "../../../spec/plugin.ts"

/** A call is under a key that names its tool, as in `shellToolCall`, or else under `function`. */
function toolEvent({ subtype, call_id, tool_call }: JsonObject): OutputEvent {
  const [key = "", value] =
    Object.entries(asObject(tool_call)).find(([name]) => /ToolCall$|^function$/.test(name)) ?? []
  const call = asObject(value)
  const named = { callId: String(call_id), name: asString(call.name) ?? key.replace(/ToolCall$/, "") }
  if (subtype === "started")
    return { type: "tool.started", ...named, input: call.args ?? parseJson(asString(call.arguments) ?? "") }
  const { success, ...failure } = asObject(call.result)
  const { content, stdout } = asObject(success)
  const output = asString(content ?? stdout) ?? JSON.stringify(success ?? failure)
  return { type: "tool.completed", ...named, output, isError: success === undefined }
}

function resultEvents({ usage, is_error, result }: JsonObject): OutputEvent[] {
  const count = (name: string): number => asNumber(asObject(usage)[`${name}Tokens`]) ?? 0
  const tokens = {
    input: count("input"),
    output: count("output"),
    cacheRead: count("cacheRead"),
    cacheWrite: count("cacheWrite"),
  }
  const counted: OutputEvent = { type: "usage", usage: tokens }
  return is_error ? [counted, { type: "error", message: String(result) }] : [counted]
}

function normalise(line: JsonObject): OutputEvent[] {
  switch (line.type) {
    case "system":
      return line.session_id
        ? [{ type: "session", sessionId: String(line.session_id), model: asString(line.model) }]
        : []
    case "thinking":
      return line.text ? [{ type: "assistant.reasoning", text: String(line.text) }] : []
    case "assistant":
      return asArray(asObject(line.message).content)
        .flatMap((block) => asString(asObject(block).text) ?? [])
        .map((text) => ({ type: "assistant.text", text }))
    case "tool_call":
      return [toolEvent(line)]
    case "result":
      return resultEvents(line)
    default:
      return []
  }
}

/** Cursor's own servers talk to the model, in a protocol that is not public. */
export const cursor = defineAdapter({
  id: "cursor",
  title: "Cursor",
  binary: "cursor-agent",
  capture: "output",
  detect: ({ root }) => existsSync(join(root, ".cursor")),
  setup: { install: "curl https://cursor.com/install -fsS | bash", login: "cursor-agent login" },
  driving: {
    takes: ["model", "resume", "approval skip"],
    command: ({ prompt, model, approval, resume, args }) => ({
      args: [
        ...["--print", "--output-format", "stream-json"],
        ...flag("--model", model),
        ...flag("--resume", resume),
        ...(approval === "skip" ? ["--force"] : []),
        ...[...args, "--", prompt],
      ],
    }),
    normalise,
  },
  prepare: ({ args, shell }) => ({ command: "cursor-agent", args, env: { ...shell?.env } }),
})
