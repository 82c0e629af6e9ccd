// A run as spans in OpenTelemetry's GenAI conventions: an agent, with its model calls, tool calls and sub-agents below it.
import type { Message, Part } from "../../spec/conversation.ts"
import type { TraceEvent } from "../../spec/events.ts"
import { asNumber, type JsonObject } from "../../spec/json.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { promptTokens } from "../../spec/usage.ts"
import { exchangeCost, pricedCall } from "../projections/cost.ts"
import { exchangesOf, hasFailed, isModelExchange, type ModelExchange, modelOf } from "../projections/exchanges.ts"
import { linksOf, type ToolCall } from "../projections/links.ts"
import { threadsByEvent, threadsOf } from "../projections/threads.ts"
import { partsAsText } from "./readable.ts"
import type { Subject } from "./subject.ts"

export interface Span {
  /** Unique within the run. */
  readonly key: string
  readonly parent?: string
  readonly name: string
  readonly isClient?: boolean
  readonly start: TraceEvent
  readonly end?: TraceEvent
  readonly error?: { readonly type: string; readonly message?: string }
  readonly attributes: Readonly<Record<string, string | number | boolean | string[] | undefined>>
}

const ROOT = "run"
const PROVIDERS: Readonly<Record<string, string>> = { chat: "openai", responses: "openai", gemini: "gcp.gemini" }
const FINISH_REASONS = {
  end: "stop",
  tool_calls: "tool_call",
  length: "length",
  refusal: "content_filter",
  other: "other",
}

const providerOf = ({ request: { data } }: ModelExchange): string => {
  const dialect = data.served?.by?.dialect ?? data.dialect
  return PROVIDERS[dialect] ?? dialect
}

function partOf(part: Part): JsonObject {
  switch (part.type) {
    case "text":
    case "reasoning":
      return { type: part.type, content: part.text }
    case "tool_call":
      return { type: "tool_call", id: part.callId, name: part.name, arguments: part.input }
    case "tool_result":
      return { type: "tool_call_response", id: part.callId, response: partsAsText(part.content) }
    case "image":
      return part.data
        ? { type: "blob", modality: "image", mime_type: part.mediaType, content: part.data }
        : { type: "uri", modality: "image", uri: part.url }
    default:
      return { type: "other", content: part.raw }
  }
}

const messageOf = ({ role, parts }: Message): JsonObject => ({ role, parts: parts.map(partOf) })

/** Only what is new in the request, or a trace would grow with the square of the conversation. */
function messageAttributes(
  { request: { data }, response, results, calls }: ModelExchange,
  finish: string,
): Span["attributes"] {
  const input = [
    ...results.map((result) => ({ role: "tool", parts: [partOf({ type: "tool_result", ...result.data })] })),
    ...data.added.map(messageOf),
  ]
  const parts = [
    ...(response?.data.content ?? []),
    ...calls.map((call) => ({ type: "tool_call" as const, ...call.data })),
  ]
  return {
    "gen_ai.system_instructions": JSON.stringify(data.system?.map((content) => ({ type: "text", content }))),
    "gen_ai.tool.definitions": JSON.stringify(
      data.tools?.map(({ extra: _, ...tool }) => ({ type: "function", ...tool })),
    ),
    "gen_ai.input.messages": JSON.stringify(input),
    "gen_ai.output.messages":
      response && JSON.stringify([{ ...messageOf({ role: "assistant", parts }), finish_reason: finish }]),
  }
}

function modelSpan({ run, prices }: Subject, exchange: ModelExchange, parent: string): Span {
  const { request, response, stated } = exchange
  const { usage, stop = "other", status, error, responseId, model } = response?.data ?? {}
  const params = stated.params.data.params ?? {}
  const operation = providerOf(exchange) === "gcp.gemini" ? "generate_content" : "chat"
  const finish = hasFailed(exchange) ? "error" : FINISH_REASONS[stop]
  const server = URL.parse(pricedCall(run, exchange).origin ?? "")
  return {
    key: request.id,
    parent,
    name: `${operation} ${modelOf(exchange)}`,
    isClient: true,
    start: request,
    end: response,
    error: hasFailed(exchange) ? { type: error?.type ?? String(status), message: error?.message } : undefined,
    attributes: {
      "gen_ai.operation.name": operation,
      "gen_ai.provider.name": providerOf(exchange),
      "gen_ai.conversation.id": `${run.manifest.id}/${request.data.conversation}`,
      "gen_ai.request.model": modelOf(exchange),
      "gen_ai.request.stream": request.data.stream,
      "gen_ai.request.max_tokens": asNumber(
        params.max_tokens ?? params.max_completion_tokens ?? params.max_output_tokens,
      ),
      "gen_ai.request.temperature": asNumber(params.temperature),
      "gen_ai.request.top_p": asNumber(params.top_p),
      "gen_ai.response.id": responseId,
      "gen_ai.response.model": model,
      "gen_ai.response.finish_reasons": response && [finish],
      "gen_ai.usage.input_tokens": usage && promptTokens(usage),
      "gen_ai.usage.output_tokens": usage?.output,
      "gen_ai.usage.cache_read.input_tokens": usage?.cacheRead,
      "gen_ai.usage.cache_creation.input_tokens": usage?.cacheWrite,
      "gen_ai.usage.reasoning.output_tokens": usage?.reasoning,
      "server.address": server?.hostname,
      "server.port": server ? Number(server.port || (server.protocol === "https:" ? 443 : 80)) : undefined,
      "orca.cost_usd": exchangeCost(run, exchange, prices) ?? undefined,
      ...messageAttributes(exchange, finish),
    },
  }
}

function toolSpan({ events }: Run, call: ToolCall, parent: string): Span {
  const result = linksOf(events).resultOfCall.get(call.id)
  return {
    key: call.id,
    parent,
    name: `execute_tool ${call.data.name}`,
    start: call,
    end: result,
    error: result?.data.isError
      ? { type: "tool_error", message: textOf(result.data.content).slice(0, 200) }
      : undefined,
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": call.data.name,
      "gen_ai.tool.type": "function",
      "gen_ai.tool.call.id": call.data.callId,
      "gen_ai.tool.call.arguments": JSON.stringify(call.data.input),
      "gen_ai.tool.call.result": result && partsAsText(result.data.content),
    },
  }
}

const commandSpans = ({ events }: Run): Span[] =>
  linksOf(events).commands.map(({ command, result, call }) => ({
    key: command.id,
    parent: call?.id ?? ROOT,
    name: "shell",
    start: command,
    end: result,
    error: result?.data.exitCode ? { type: String(result.data.exitCode) } : undefined,
    attributes: {
      "process.command_line": command.data.command,
      "process.exit.code": result?.data.exitCode ?? undefined,
    },
  }))

const agentSpan = (name: string, turn: ModelExchange | undefined): Pick<Span, "name" | "attributes"> => ({
  name: `invoke_agent ${name}`,
  attributes: {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.provider.name": turn && providerOf(turn),
    "gen_ai.agent.name": name,
  },
})

export function spansOf(subject: Subject): Span[] {
  const { run } = subject
  const { events, manifest } = run
  const [first] = events
  if (!first) return []
  const threads = threadsByEvent(run)
  const agentOf = ({ id }: TraceEvent): string => (threads.get(id)?.depth ? `agent ${threads.get(id)?.id}` : ROOT)
  const root: Span = {
    ...agentSpan(manifest.agent.adapter, linksOf(events).turns[0]),
    key: ROOT,
    start: first,
    end: events.at(-1),
    error: manifest.exitCode
      ? { type: String(manifest.exitCode), message: `The agent exited with ${manifest.exitCode}.` }
      : undefined,
  }
  const subAgents = threadsOf(events).flatMap(({ name, startedBy, turns }): Span[] => {
    const start = turns[0]?.request
    if (!startedBy || !start) return []
    return [
      { ...agentSpan(name, turns[0]), key: agentOf(start), parent: startedBy.id, start, end: turns.at(-1)?.response },
    ]
  })
  const calls = exchangesOf(events)
    .filter(isModelExchange)
    .flatMap((exchange) => {
      const agent = agentOf(exchange.request)
      return [modelSpan(subject, exchange, agent), ...exchange.calls.map((call) => toolSpan(run, call, agent))]
    })
  return [root, ...subAgents, ...calls, ...commandSpans(run)]
}
