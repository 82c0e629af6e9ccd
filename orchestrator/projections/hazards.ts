// What a replay would still do for real, with commands answered from the recording and no sandbox around it.

import { isAbsolute, relative, resolve } from "node:path"
import { eventsOf } from "../../spec/events.ts"
import { asObject, asString } from "../../spec/json.ts"
import type { Run } from "../../spec/reader.ts"
import { commandLineOf, unseenCommands } from "./commands.ts"
import { linksOf, type ToolCall, textsIn } from "./links.ts"
import { patchedFiles } from "./reach.ts"

export interface Hazard {
  readonly seq: number
  readonly kind: "command" | "write"
  /** The command line, or the path. */
  readonly text: string
}

const WRITING_TOOL = /write|edit|patch|replace|create|delete|remove|move|rename|save|append|insert/i
const PATH_FIELD = /path|file(_?name)?$|^(source|destination|target|dest|to)$/i

function pathsWritten({ data }: ToolCall): string[] {
  if (data.name.startsWith("mcp__")) return []
  const patched = textsIn(data.input).flatMap(patchedFiles)
  const fields = WRITING_TOOL.test(data.name) ? Object.entries(asObject(data.input)) : []
  const named = fields.flatMap(([name, value]) => (PATH_FIELD.test(name) ? (asString(value) ?? []) : []))
  return [...named, ...(commandLineOf({ data } as ToolCall) ? [] : patched)]
}

/** Where the shell layer cannot work, every command would run. */
export function hazardsOf({ events, manifest }: Run, canAnswer: boolean): Hazard[] {
  const { root, cwd } = manifest.place
  const isOutside = (path: string): boolean => {
    const inner = relative(root, resolve(cwd, path))
    return path.startsWith("~") || inner.split(/[\\/]/)[0] === ".." || isAbsolute(inner)
  }
  const { resultOfCall } = linksOf(events)
  const writes = eventsOf(events, "tool.call")
    .filter(({ id }) => !resultOfCall.get(id)?.data.isError)
    .flatMap((call) =>
      pathsWritten(call)
        .filter(isOutside)
        .map((text): Hazard => ({ seq: call.seq, kind: "write", text })),
    )
  const unanswered = canAnswer ? unseenCommands(events) : eventsOf(events, "tool.call").filter(commandLineOf)
  const commands = unanswered.map(
    (call): Hazard => ({ seq: call.seq, kind: "command", text: commandLineOf(call) ?? call.data.name }),
  )
  return [...commands, ...writes].sort((a, b) => a.seq - b.seq)
}
