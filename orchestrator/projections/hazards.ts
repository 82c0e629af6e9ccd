// What a replay would still do for real, with commands answered from the recording and no sandbox around it.

import { isAbsolute, relative, resolve } from "node:path"
import { eventsOf } from "../../spec/events.ts"
import { asObject, asString } from "../../spec/json.ts"
import { PLACEHOLDER } from "../../spec/placeholder.ts"
import type { Run } from "../../spec/reader.ts"
import { commandLineOf, unseenCommands } from "./commands.ts"
import { linksOf, type ToolCall } from "./links.ts"
import { patchedFiles } from "./reach.ts"
import { textsIn } from "./texts.ts"

export interface Hazard {
  readonly seq: number
  readonly kind: "command" | "write" | "mcp"
  /** The command line, the path, or the tool. */
  readonly text: string
}

const WRITING_TOOL = /write|edit|patch|replace|create|delete|remove|move|rename|save|append|insert/i
const PATH_FIELD = /path|file(_?name)?$|^(source|destination|target|dest|to)$/i

function pathsWritten({ data }: ToolCall): string[] {
  if (data.name.startsWith("mcp__")) return []
  const patched = textsIn(data.input).flatMap(patchedFiles)
  const fields = WRITING_TOOL.test(data.name) ? Object.entries(asObject(data.input)) : []
  const named = fields.flatMap(([name, value]) => (PATH_FIELD.test(name) ? (asString(value) ?? []) : []))
  return [...named, ...(commandLineOf({ data }) ? [] : patched)]
}

const writtenOutside = (call: ToolCall, { root, cwd }: Run["manifest"]["place"]): string[] =>
  pathsWritten(call).filter((path) => {
    const inner = relative(root, resolve(cwd, path))
    return path.startsWith("~") || inner.split(/[\\/]/)[0] === ".." || isAbsolute(inner)
  })

/** Agents differ in what they make of the other characters of a server's name. */
const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, "")

/** Calls to MCP servers that the tee never heard of, such as an extension's, and so cannot stand in for. */
function unteedCalls({ events, manifest }: Run): ToolCall[] {
  const skipped = eventsOf(events, "mcp.note").map(({ data }) => data.server)
  const known = [...Object.keys(manifest.mcp?.servers ?? {}), ...skipped].map((server) => `mcp${lettersOf(server)}`)
  return eventsOf(events, "tool.call").filter(
    ({ data }) => data.name.startsWith("mcp_") && !known.some((start) => lettersOf(data.name).startsWith(start)),
  )
}

/** The placeholders in tool calls whose effects would outlast a replay that has no sandbox. */
export function placeholdersAtLarge(run: Run, real: { commands: boolean; project: boolean }): string[] {
  const found = eventsOf(run.events, "tool.call").flatMap((call) => {
    const names = textsIn(call.data.input).flatMap((text) => text.match(PLACEHOLDER) ?? [])
    if (names.length === 0 || real.project || writtenOutside(call, run.manifest.place).length > 0) return names
    // A scrubbed run has placeholders in its files too, and its commands are meant to work on those.
    return real.commands && commandLineOf(call) ? names.filter((name) => !name.includes(":scrubbed:")) : []
  })
  return [...new Set(found)]
}

/** Where the shell layer cannot work, every command would run. */
export function hazardsOf(run: Run, canAnswer: boolean): Hazard[] {
  const { events, manifest } = run
  const { resultOfCall } = linksOf(events)
  // The hook that turned a write down is not there to do so again.
  const wouldFailAgain = ({ id }: ToolCall): boolean => {
    const result = resultOfCall.get(id)?.data
    return result?.isError === true && !textsIn(result.content).some((text) => /\bhook\b/i.test(text))
  }
  const writes = eventsOf(events, "tool.call")
    .filter((call) => !wouldFailAgain(call))
    .flatMap((call) =>
      writtenOutside(call, manifest.place).map((text): Hazard => ({ seq: call.seq, kind: "write", text })),
    )
  const mcp = unteedCalls(run).map(({ seq, data }): Hazard => ({ seq, kind: "mcp", text: data.name }))
  const unanswered = canAnswer ? unseenCommands(events) : eventsOf(events, "tool.call").filter(commandLineOf)
  const commands = unanswered.map(
    (call): Hazard => ({ seq: call.seq, kind: "command", text: commandLineOf(call) ?? call.data.name }),
  )
  return [...commands, ...writes, ...mcp].sort((a, b) => a.seq - b.seq)
}
