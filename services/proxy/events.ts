// Turns a read request, and its answer, into events.
import { isDeepStrictEqual } from "node:util"
import type { Content, ModelResponse } from "../../spec/conversation.ts"
import type { EventData, Served } from "../../spec/events.ts"
import { partsOfType } from "../../spec/parts.ts"
import { inputsIn } from "../../spec/retrieval/batches.ts"
import { toStored } from "../../spec/wire/encoding.ts"
import type { Reporter, Stamp } from "../lib/bus/reporter.ts"
import { type Answer, type Call, storedHeaders } from "./exchange.ts"
import type { ModelReading, PastTurn, Reading } from "./reading.ts"

export function reportLostBody(reporter: Reporter, of: Stamp, problem: string | undefined): void {
  if (!problem) return
  const gap = { reason: "body", message: `A body passed through but was not kept: ${problem}.`, lost: true }
  reporter.report("gap", gap, { causes: [of.id] })
}

function reportResults(reporter: Reporter, at: Stamp, { novelty, position }: ModelReading): string[] {
  return novelty.results.map(({ callId, content, isError }) => {
    const call = position.parent?.tag.calls.get(callId)
    const data = { callId, name: call?.name, content: content as Content[], isError }
    return reporter.report("tool.result", data, { stamp: reporter.stamp(at), causes: [call?.eventId] })
  })
}

export function reportRequest(reporter: Reporter, stamp: Stamp, call: Call, reading: Reading, served?: Served): void {
  const common: EventData<"http.request"> = {
    method: call.method,
    route: call.route,
    path: call.path,
    bytes: reading.size,
    housekeeping: reading.housekeeping || undefined,
    websocket: call.websocket,
    served,
    wire: { headers: storedHeaders(call.headers), ...reading.pooled.store(stamp.id) },
  }
  if (!reading.model) {
    const { retrieval, pooled } = reading
    const inputs = retrieval && inputsIn(pooled.json ?? {}, retrieval)?.length
    reporter.report("http.request", { ...common, retrieval: retrieval?.name, inputs }, { stamp })
    reportLostBody(reporter, stamp, reading.problem)
    return
  }
  const { dialect, request, position, novelty } = reading.model
  const parent = position.parent?.tag
  const changed = <Key extends keyof PastTurn["setup"]>(key: Key): PastTurn["setup"][Key] | undefined =>
    isDeepStrictEqual(parent?.setup[key], request[key]) ? undefined : request[key]
  const results = reportResults(reporter, stamp, reading.model)
  const data: EventData<"model.request"> = {
    dialect: dialect.name,
    model: request.model,
    stream: request.stream,
    conversation: parent?.conversation ?? stamp.id,
    continues: parent?.requestId,
    messageCount: request.messages.length,
    added: novelty.added,
    revised: novelty.revised.length > 0 ? novelty.revised : undefined,
    system: changed("system"),
    tools: changed("tools"),
    params: changed("params"),
    ...common,
  }
  reporter.report("model.request", data, { stamp, causes: results.length > 0 ? results : [parent?.responseId] })
}

export function responseData(
  answer: Answer,
  durationMs: number,
  bytes: Buffer | undefined,
): EventData<"http.response"> {
  const stored = bytes && toStored(bytes)
  return {
    status: answer.status,
    ending: answer.ending,
    durationMs,
    error: answer.failure ? { type: "connection", message: answer.failure } : undefined,
    snapshotLate: answer.snapshotLate,
    wire: stored && {
      headers: storedHeaders(answer.headers),
      body: stored.text,
      base64: stored.base64,
      timing: answer.timing,
    },
  }
}

/** Returns the `tool.call` events by call id. */
export function reportModelResponse(
  reporter: Reporter,
  stamp: Stamp,
  requestId: string,
  common: EventData<"http.response">,
  response: ModelResponse,
): PastTurn["calls"] {
  const data: EventData<"model.response"> = {
    responseId: response.id,
    model: response.model,
    content: response.parts.filter((part) => part.type !== "tool_call" && part.type !== "tool_result"),
    stop: response.stop,
    usage: response.usage,
    ...common,
    // An agent may hang up as soon as it has the last frame.
    ending: response.complete && common.ending === "client-closed" ? "complete" : common.ending,
    error: response.error ?? common.error,
  }
  reporter.report("model.response", data, { stamp, causes: [requestId] })
  return new Map(
    partsOfType(response.parts, "tool_call").map(({ callId, name, namespace, input }) => {
      const options = { stamp: reporter.stamp(stamp), causes: [stamp.id] }
      return [callId, { name, eventId: reporter.report("tool.call", { callId, name, namespace, input }, options) }]
    }),
  )
}
