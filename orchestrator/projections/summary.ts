import type { Usage } from "../../spec/conversation.ts"
import { eventsOf, type TraceEvent } from "../../spec/events.ts"
import type { Run } from "../../spec/reader.ts"
import { sumOfUsage } from "../../spec/usage.ts"
import { commandLineOf, commandsOf, unseenCommands } from "./commands.ts"
import { exchangesOf, hasFailed, isModelExchange } from "./exchanges.ts"
import { OUTPUT_ONLY, outputEventsOf } from "./output.ts"

export interface RunSummary {
  readonly turns: number
  readonly toolCalls: number
  readonly commands: number
  readonly filesChanged: number
  readonly models: readonly string[]
  readonly tokens: Required<Usage>
  /** What the user must know before trusting the run. */
  readonly warnings: readonly string[]
}

export function totalUsage(events: readonly TraceEvent[]): Required<Usage> {
  const counted = [...eventsOf(events, "model.response").map(({ data }) => data), ...outputEventsOf(events, "usage")]
  return sumOfUsage(counted.flatMap(({ usage }) => usage ?? []))
}

function captureWarnings({ events, manifest }: Run): string[] {
  if (manifest.outputOnly) return [OUTPUT_ONLY]
  const calls = exchangesOf(events).filter(({ request }) => !request.data.housekeeping)
  const first = calls[0]
  if (!first) {
    if (manifest.status === "recording") return []
    const tunnelled = eventsOf(events, "net.tunnel")[0]?.data.host
    const cause = tunnelled
      ? `It did connect to ${tunnelled}, which was not decrypted. If that serves its model, add --tls-hosts '+${tunnelled}'.`
      : manifest.exitCode
        ? `It exited with ${manifest.exitCode}, perhaps before its first call: check its output and its login.`
        : manifest.tlsHosts
          ? "If it did call a model, it ignored HTTPS_PROXY."
          : "If it did call a model, it ignored orca's base URL: its own config or source probably names another. Try --tls-intercept."
    return [`NOTHING WAS CAPTURED: the agent made no model call through orca. ${cause}`]
  }
  if (calls.every(hasFailed)) {
    const { status = 0, error } = first.response?.data ?? {}
    const cause =
      status === 401 || status === 403
        ? "Check the agent's key or login."
        : "Check the upstream's URL and the model's name."
    return [
      `EVERY MODEL CALL FAILED. The first got ${status}${error ? `: ${error.message.slice(0, 200)}` : ""}. ${cause}`,
    ]
  }
  const { method, path } = first.request.data
  return calls.some(isModelExchange)
    ? []
    : [`No call was in a model API that orca reads (the first was ${method} ${path}). They are kept as plain requests.`]
}

function shellWarnings({ events, manifest }: Run): string[] {
  const [first, ...others] = manifest.layers.includes("shim") ? unseenCommands(events) : []
  if (!first) return []
  const example = JSON.stringify(commandLineOf(first)?.slice(0, 60))
  const count = others.length === 0 ? "1 tool call ran a command" : `${others.length + 1} tool calls ran commands`
  return [
    `${count} that the shell layer never saw, such as ${example}. The agent starts its shell in a way that orca cannot hook.`,
  ]
}

/** A run that lost something in the middle says so in a gap. This is for one that has no proper end. */
function incompleteness({ events, manifest }: Run): string[] {
  const { problem } = manifest
  const where = `It ends at event ${events.length - 1}.`
  if (!problem || eventsOf(events, "gap").some(({ data }) => data.message === problem)) return []
  return [`The run is incomplete. ${problem}${events.length > 0 ? ` ${where}` : ""}`]
}

export function summarise(run: Run): RunSummary {
  const { events } = run
  const requests = eventsOf(events, "model.request").filter(({ data }) => !data.housekeeping)
  const gaps = eventsOf(events, "gap").map(({ data, seq }) =>
    data.lost ? `${data.message} (event ${seq})` : data.message,
  )
  const incomplete = incompleteness(run)
  return {
    turns: requests.length,
    toolCalls: eventsOf(events, "tool.call").length + outputEventsOf(events, "tool.started").length,
    commands: commandsOf(events).length,
    filesChanged: new Set(eventsOf(events, "fs.change").map(({ data }) => data.path)).size,
    models: [...new Set(requests.map(({ data }) => data.model))],
    tokens: totalUsage(events),
    warnings: [
      ...incomplete,
      ...(incomplete.length > 0 && requests.length === 0 ? [] : captureWarnings(run)),
      ...shellWarnings(run),
      ...new Set(gaps),
    ],
  }
}
