// One line for each event, for people to read.

import type { Usage } from "../../spec/conversation.ts"
import { type EventData, type EventType, isEvent, type TraceEvent } from "../../spec/events.ts"
import { asObject, asString } from "../../spec/json.ts"
import { promptOf, textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { promptTokens } from "../../spec/usage.ts"
import { commandLineOf } from "./commands.ts"
import { causeOf } from "./exchanges.ts"
import { linksOf } from "./links.ts"
import { describeOutput } from "./output.ts"
import { patchedFiles } from "./reach.ts"
import { outputOf, textsIn } from "./texts.ts"
import { threadsByEvent } from "./threads.ts"
import { count } from "./units.ts"
import { duration, joined, oneLine } from "./wording.ts"

export interface TimelineRow {
  readonly seq: number
  /** One of `KINDS`, or for another layer's event the first word of its type. */
  readonly kind: string
  readonly type: string
  readonly what: string
  readonly detail: string
  readonly failed?: true
  /** For the events of a sub-agent: its name, and how deep it is nested, from 1. */
  readonly agent?: string
  readonly depth?: number
  /** How many routine rows this one stands for. */
  readonly folded?: number
}

type Description = readonly [kind: string, what: string, detail: string, failed?: boolean]
/** `subject` is the command or request that a result belongs to. */
type Describers = { [Type in EventType]?: (data: EventData<Type>, subject: string) => Description }

export const KINDS = "RUN MODEL TOOL SHELL FILE SNAP HTTP MCP NET AGENT GRAPH RETRIEVAL FORK NOTE GAP".split(" ")

const MAIN_INPUTS = [
  "command",
  "cmd",
  "file_path",
  "filePath",
  "path",
  "pattern",
  "description",
  "query",
  "url",
  "prompt",
]

const tokens = (usage: Usage | undefined): string | undefined =>
  usage && `${promptTokens(usage)} in, ${usage.output} out`

const mainInput = (input: unknown): string =>
  asString(input) ??
  MAIN_INPUTS.map((key) => asString(asObject(input)[key])).find(Boolean) ??
  JSON.stringify(input) ??
  ""

/** What a call asks for, in brief: its command, the files of its patch, or its main input. */
export function callSummary(call: Pick<EventData<"tool.call">, "name" | "input">): string {
  const patched = textsIn(call.input).flatMap(patchedFiles)
  const [text, line] = [mainInput(call.input), commandLineOf({ data: call })]
  if (patched.length === 0 || !text.includes("*** Begin Patch")) return line ?? text
  return joined(`patch ${patched.join(", ")}`, !line?.includes("*** Begin Patch") && line)
}

function outcome({ status, ending, error }: EventData<"http.response">): { trouble: string; failed: boolean } {
  const trouble = joined(status >= 400 && `HTTP ${status}`, ending !== "complete" && ending, error?.message)
  return { trouble, failed: trouble !== "" }
}

const DESCRIBERS: Describers = {
  "run.start": ({ command }) => ["RUN", "start", command.join(" ")],
  "run.input": ({ text, base64 }) => ["RUN", "stdin", base64 ? "binary" : text],
  "run.output": ({ event }) => describeOutput(event),
  "run.state": () => ["RUN", "state", "what the agent had saved from an earlier session"],
  "run.end": ({ exitCode, signal, durationMs }) => [
    "RUN",
    "end",
    joined(`exit ${exitCode}`, signal, duration(durationMs)),
    exitCode !== 0,
  ],
  "model.request": ({ model, added, messageCount, housekeeping, served }) => [
    "MODEL",
    `request ${served?.by?.model ?? model}`,
    joined(housekeeping && "side call", served?.miss && "unmatched", promptOf(added) || `${messageCount} messages`),
    served?.from === "refused",
  ],
  "model.response": (data) => {
    const { trouble, failed } = outcome(data)
    return [
      "MODEL",
      "response",
      joined(trouble, tokens(data.usage), data.stop === "length" && "cut off", textOf(data.content)),
      failed,
    ]
  },
  "tool.call": (call) => ["TOOL", `call ${call.name}`, callSummary(call)],
  "tool.result": ({ name, content, isError }) => [
    "TOOL",
    `result ${name ?? ""}`,
    joined(isError && "error", outputOf(content)),
    isError,
  ],
  "http.request": ({ method, path, retrieval, inputs }) => [
    "HTTP",
    retrieval ?? method,
    inputs === undefined ? path : `${count(inputs, "input")} to ${path}`,
  ],
  "http.response": (data, subject) => [
    "HTTP",
    String(data.status),
    joined(subject, data.error?.message),
    outcome(data).failed,
  ],
  "shell.command": ({ command }) => ["SHELL", "run", command],
  "shell.result": ({ exitCode, durationMs }, subject) => [
    "SHELL",
    exitCode === null ? "killed" : `exit ${exitCode}`,
    joined(duration(durationMs), subject),
    exitCode !== 0,
  ],
  "fs.snapshot": ({ reason, tree, changed }) => [
    "SNAP",
    reason,
    joined(tree.slice(0, 10), changed > 0 && `${changed} changed`),
  ],
  "fs.change": ({ path, status, leftOut, added, removed }) => {
    if (!leftOut) return ["FILE", status, added === undefined ? path : `${path} +${added} -${removed}`]
    return status === "added"
      ? ["FILE", "captured", joined(path, "it was left out of the snapshots until now")]
      : ["FILE", "left out", joined(path, "it is now too large or unreadable")]
  },
  "mcp.request": ({ server, method, tool, message }) => [
    "MCP",
    `${tool ? "call" : "request"} ${server}`,
    joined(tool ?? method, tool && JSON.stringify(asObject(message.params).arguments)),
  ],
  "mcp.response": ({ server, method, tool, durationMs, isError }) => [
    "MCP",
    `${isError ? "error" : "reply"} ${server}`,
    joined(tool ?? method, duration(durationMs)),
    isError,
  ],
  "mcp.notification": ({ server, method }) => ["MCP", `notice ${server}`, method],
  "mcp.note": ({ server, kind, message, code }) => ["MCP", `${kind} ${server}`, message, Boolean(code)],
  "net.tunnel": ({ host, port, sent, received, error }) => [
    "NET",
    "tunnel",
    joined(`${host}:${port}`, `${sent} bytes out, ${received} in`, error),
    error !== undefined,
  ],
  "fork.live": ({ model, edits }) => [
    "FORK",
    "live",
    joined(model, ...edits.map(({ kind, text }) => `${kind}: ${text}`)),
  ],
  "fork.stop": ({ reason, message }) => ["FORK", `stop ${reason}`, message, true],
  "fork.verify": ({ command, exitCode }) => ["FORK", `verify exit ${exitCode}`, command, exitCode !== 0],
  "replay.note": ({ kind, message }) => ["NOTE", kind, message],
  gap: ({ reason, message, lost }) => ["GAP", reason, message, lost],
}

function describe({ type, data }: TraceEvent, subject: string): Description {
  const describer = Object.hasOwn(DESCRIBERS, type)
    ? (DESCRIBERS[type as EventType] as (data: unknown, subject: string) => Description)
    : undefined
  if (describer) return describer(data, subject)
  const [family = "", ...rest] = type.split(".")
  return [family.toUpperCase(), rest.join("."), asString(data.summary) ?? JSON.stringify(data), data.failed === true]
}

function subjectOf(cause: TraceEvent | undefined): string {
  if (cause && isEvent(cause, "shell.command")) return cause.data.command
  return cause && isEvent(cause, "http.request") ? cause.data.path : ""
}

/** Describes one event of this run, so that a caller reads the payloads of only those that it shows. */
export function describerOf(run: Run): (event: TraceEvent) => TimelineRow {
  const { byId } = linksOf(run.events)
  const threads = threadsByEvent(run)
  const inProject = (text: string): string => text.replaceAll(`${run.manifest.place.root}/`, "")
  return (event) => {
    const [kind, what, detail, failed] = describe(event, subjectOf(byId.get(causeOf(event))))
    const thread = threads.get(event.id)
    return {
      seq: event.seq,
      kind,
      type: event.type,
      what: oneLine(what),
      detail: oneLine(inProject(detail.slice(0, 2000))),
      failed: failed || undefined,
      agent: thread?.depth ? thread.name : undefined,
      depth: thread?.depth || undefined,
    }
  }
}

/** A row for every event. */
export const timelineOf = (run: Run): TimelineRow[] => run.events.map(describerOf(run))
