// One line for each event, for people to read.
import type { Usage } from "../../spec/conversation.ts"
import { type EventData, type EventType, eventsOf, type TraceEvent } from "../../spec/events.ts"
import { asObject, asString } from "../../spec/json.ts"
import { promptOf, textOf } from "../../spec/parts.ts"
import { causeOf } from "./exchanges.ts"

export interface TimelineRow {
  readonly seq: number
  /** RUN, MODEL, TOOL, SHELL, FILE, SNAP, HTTP, NOTE or GAP; for another layer's event, the first word of its type. */
  readonly kind: string
  readonly type: string
  readonly what: string
  readonly detail: string
  readonly failed?: true
}

type Description = readonly [kind: string, what: string, detail: string, failed?: boolean]
/** `subject` is the command or request that a result belongs to. */
type Describers = { [Type in EventType]?: (data: EventData<Type>, subject: string) => Description }

const DETAIL_LENGTH = 240
const MAIN_INPUTS = ["command", "cmd", "file_path", "path", "pattern", "description", "query", "url", "prompt"]

export const oneLine = (text: string, length = DETAIL_LENGTH): string => {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, " ")
    .trim()
  return (line.length > length ? `${line.slice(0, length - 1)}…` : line).toWellFormed()
}

export const duration = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`)

const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(" · ")

const tokens = (usage: Usage | undefined): string | undefined =>
  usage && `${usage.input + (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0)} in, ${usage.output} out`

export const mainInput = (input: unknown): string =>
  asString(input) ??
  MAIN_INPUTS.map((key) => asString(asObject(input)[key])).find(Boolean) ??
  JSON.stringify(input) ??
  ""

function outcome({ status, ending, error }: EventData<"http.response">): { trouble: string; failed: boolean } {
  const trouble = joined(status >= 400 && `HTTP ${status}`, ending !== "complete" && ending, error?.message)
  return { trouble, failed: trouble !== "" }
}

const DESCRIBERS: Describers = {
  "run.start": ({ command }) => ["RUN", "start", command.join(" ")],
  "run.input": ({ text, base64 }) => ["RUN", "stdin", base64 ? "binary" : text],
  "run.end": ({ exitCode, signal, durationMs }) => [
    "RUN",
    "end",
    joined(`exit ${exitCode}`, signal, duration(durationMs)),
    exitCode !== 0,
  ],
  "model.request": ({ model, added, messageCount, housekeeping, served }) => [
    "MODEL",
    `request ${model}`,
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
  "tool.call": ({ name, input }) => ["TOOL", `call ${name}`, mainInput(input)],
  "tool.result": ({ name, content, isError }) => [
    "TOOL",
    `result ${name ?? ""}`,
    joined(isError && "error", textOf(content)),
    isError,
  ],
  "http.request": ({ method, path }) => ["HTTP", method, path],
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
  "fs.change": ({ path, status, added, removed }) => [
    "FILE",
    status,
    added === undefined ? path : `${path} +${added} -${removed}`,
  ],
  "replay.note": ({ kind, message }) => ["NOTE", kind, message],
  gap: ({ reason, message, lost }) => ["GAP", reason, message, lost],
}

function describe({ type, data }: TraceEvent, subject: string): Description {
  const describer = Object.hasOwn(DESCRIBERS, type)
    ? (DESCRIBERS[type as EventType] as (data: unknown, subject: string) => Description)
    : undefined
  const [family = "", ...rest] = type.split(".")
  return (
    describer?.(data, subject) ?? [family.toUpperCase(), rest.join("."), asString(data.summary) ?? JSON.stringify(data)]
  )
}

export function timelineOf(events: readonly TraceEvent[]): TimelineRow[] {
  const subjects = new Map([
    ...eventsOf(events, "shell.command").map(({ id, data }) => [id, data.command] as const),
    ...eventsOf(events, "http.request").map(({ id, data }) => [id, data.path] as const),
  ])
  return events.map((event) => {
    const [kind, what, detail, failed] = describe(event, subjects.get(causeOf(event)) ?? "")
    return {
      seq: event.seq,
      kind,
      type: event.type,
      what: oneLine(what),
      detail: oneLine(detail),
      failed: failed || undefined,
    }
  })
}
