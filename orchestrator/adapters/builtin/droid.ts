import { existsSync } from "node:fs"
import { join } from "node:path"
import {
  asNumber,
  asObject,
  asString,
  defineAdapter,
  flag,
  type JsonObject,
  type OutputEvent,
  type Usage,
} from "../../../spec/plugin.ts"

const usageOf = (usage: JsonObject): Usage => ({
  input: asNumber(usage.input_tokens) ?? 0,
  output: asNumber(usage.output_tokens) ?? 0,
  cacheRead: asNumber(usage.cache_read_input_tokens),
  cacheWrite: asNumber(usage.cache_creation_input_tokens),
})

function normalise(line: JsonObject): OutputEvent[] {
  const text = asString(line.text) ?? ""
  const call = { callId: String(line.id), name: String(line.toolName ?? line.toolId) }
  switch (line.type) {
    case "system":
      return line.session_id
        ? [{ type: "session", sessionId: String(line.session_id), model: asString(line.model) }]
        : []
    case "message":
      return line.role === "assistant" ? [{ type: "assistant.text", text }] : []
    case "reasoning":
      return [{ type: "assistant.reasoning", text }]
    case "tool_call":
      return [{ type: "tool.started", ...call, input: line.parameters }]
    case "tool_result": {
      const result = line.value ?? asObject(line.error).message ?? ""
      const output = asString(result) ?? JSON.stringify(result)
      return [{ type: "tool.completed", ...call, output, isError: line.isError === true }]
    }
    case "error":
      return [{ type: "error", message: String(line.message) }]
    case "completion":
      return [{ type: "usage", usage: usageOf(asObject(line.usage)) }]
    default:
      return []
  }
}

/** Droid reaches its models through Factory's servers. */
export const droid = defineAdapter({
  id: "droid",
  title: "Droid",
  binary: "droid",
  capture: "output",
  detect: ({ root }) => existsSync(join(root, ".factory")),
  setup: { install: "curl -fsSL https://app.factory.ai/cli | sh", login: "droid" },
  driving: {
    takes: ["model", "effort", "resume", "approval skip"],
    command: ({ prompt, model, effort, approval, resume, args }) => ({
      args: [
        ...["exec", "--output-format", "stream-json"],
        ...flag("--model", model),
        ...flag("--reasoning-effort", effort),
        ...flag("--session-id", resume),
        ...(approval === "skip" ? ["--skip-permissions-unsafe"] : []),
        ...args,
      ],
      stdin: prompt,
    }),
    normalise,
  },
  prepare: ({ args, shell }) => ({ command: "droid", args, env: { ...shell?.env } }),
})
