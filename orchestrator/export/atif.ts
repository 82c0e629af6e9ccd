// Harbor's Agent Trajectory Interchange Format, version 1.7. Its validator refuses any field that it does not define.

import { groupBy, unlessEmpty } from "../../spec/collections.ts"
import { isObject, type JsonObject } from "../../spec/json.ts"
import { partsOfType } from "../../spec/parts.ts"
import { promptTokens, sumOfUsage } from "../../spec/usage.ts"
import { exchangeCost, sumOfCosts } from "../projections/cost.ts"
import { hasFailed, type ModelExchange, modelOf } from "../projections/exchanges.ts"
import { linksOf, type ToolCall } from "../projections/links.ts"
import { type Thread, threadsOf } from "../projections/threads.ts"
import { partsAsText } from "./readable.ts"
import type { Subject } from "./subject.ts"

/** Some providers give a call no id. */
const callIdOf = ({ id, data }: ToolCall): string => data.callId || id

const trajectoryId = ({ run }: Subject, thread: Thread): string => `${run.manifest.id}/${thread.id}`

/** What the request said that the model had not yet seen, tool results aside. */
function inputSteps({ request: { data, time } }: ModelExchange): JsonObject[] {
  const system = data.system?.length ? [{ source: "system", message: data.system.join("\n\n") }] : []
  const said = data.added.map(({ role, parts }) => ({
    source:
      role === "assistant" ? "agent" : parts.every((part) => part.type === "text" && part.injected) ? "system" : role,
    message: partsAsText(parts),
    is_copied_context: role === "assistant" || undefined,
  }))
  return [...system, ...said].filter(({ message }) => message !== "").map((step) => ({ timestamp: time, ...step }))
}

function agentStep(subject: Subject, turn: ModelExchange, started: ReadonlyMap<unknown, Thread[]>): JsonObject[] {
  if (!turn.response) return []
  const { content, usage, error, status } = turn.response.data
  const { resultOfCall } = linksOf(subject.run.events)
  const results = turn.calls.flatMap((call) => {
    const result = resultOfCall.get(call.id)?.data
    const refs = started.get(call)?.map((thread) => ({ trajectory_id: trajectoryId(subject, thread) }))
    if (!result && !refs) return []
    return {
      source_call_id: callIdOf(call),
      content: result && partsAsText(result.content),
      subagent_trajectory_ref: refs,
      extra: result?.isError ? { is_error: true } : undefined,
    }
  })
  const calls = turn.calls.map((call) => ({
    tool_call_id: callIdOf(call),
    function_name: call.data.name,
    arguments: isObject(call.data.input) ? call.data.input : { input: call.data.input },
  }))
  const step = {
    timestamp: turn.response.time,
    source: "agent",
    model_name: modelOf(turn),
    message: partsAsText(content),
    reasoning_content:
      partsOfType(content, "reasoning")
        .map(({ text }) => text)
        .join("\n") || undefined,
    tool_calls: unlessEmpty(calls),
    observation: unlessEmpty(results) && { results },
    metrics: usage && {
      prompt_tokens: promptTokens(usage),
      completion_tokens: usage.output,
      cached_tokens: usage.cacheRead,
      cost_usd: exchangeCost(subject.run, turn, subject.prices) ?? undefined,
      extra: { cache_creation_input_tokens: usage.cacheWrite, reasoning_tokens: usage.reasoning },
    },
    extra: { seq: turn.response.seq, error: hasFailed(turn) ? (error?.message ?? `HTTP ${status}`) : undefined },
  }
  return [step]
}

function finalMetrics({ run, prices }: Subject, turns: readonly ModelExchange[]): JsonObject {
  const usage = sumOfUsage(turns.flatMap(({ response }) => response?.data.usage ?? []))
  return {
    total_prompt_tokens: promptTokens(usage),
    total_completion_tokens: usage.output,
    total_cached_tokens: usage.cacheRead,
    total_cost_usd: sumOfCosts(turns.map((turn) => exchangeCost(run, turn, prices))) ?? undefined,
  }
}

export function trajectoryOf(subject: Subject): JsonObject {
  const { id, agent } = subject.run.manifest
  const threads = threadsOf(subject.run.events)
  const started = groupBy(threads, ({ startedBy }) => startedBy)
  const build = (own: readonly Thread[], name: string, trajectory_id: string): JsonObject => {
    const turns = own.flatMap((thread) => thread.turns).sort((a, b) => a.request.clock - b.request.clock)
    // A request that failed is sent again, and its input must not appear twice.
    const isRetried = (turn: ModelExchange, index: number): boolean => hasFailed(turn) && index < turns.length - 1
    const steps = turns.flatMap((turn, index) =>
      isRetried(turn, index) ? [] : [...inputSteps(turn), ...agentStep(subject, turn, started)],
    )
    if (steps.length === 0) steps.push({ source: "system", message: "The run holds no model call." })
    const children = turns.flatMap(({ calls }) => calls.flatMap((call) => started.get(call) ?? []))
    return {
      schema_version: "ATIF-v1.7",
      session_id: id,
      trajectory_id,
      agent: {
        name,
        version: agent.version ?? "unknown",
        model_name: turns[0] && modelOf(turns[0]),
        tool_definitions: turns[0]?.stated.tools.data.tools?.map(({ name, description, parameters }) => ({
          type: "function",
          function: { name, description, parameters },
        })),
      },
      steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
      final_metrics: { ...finalMetrics(subject, turns), total_steps: steps.length },
      subagent_trajectories: unlessEmpty(
        children.map((child) => build([child], child.name, trajectoryId(subject, child))),
      ),
    }
  }
  return build(started.get(undefined) ?? [], agent.adapter, id)
}
