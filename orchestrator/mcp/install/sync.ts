// What becomes of a config's text. No I/O here.
import { isDeepStrictEqual } from "node:util"
import { asObject, type JsonObject, omit } from "../../../spec/json.ts"
import { type McpAgent, ownFlags } from "./agents.ts"
import type { Editor } from "./editor.ts"

export const ENTRY = "orca"

/** `outdated` starts another copy of orca. `taken` is an entry called orca that starts something else. */
export type McpEntryState = "installed" | "outdated" | "absent" | "taken"

export interface Config {
  readonly text: string
  readonly editor: Editor
  readonly agent: McpAgent
}

const entryIn = ({ text, editor, agent }: Config): unknown => asObject(editor.parse(text)[agent.section])[ENTRY]

/** The fields that orca wants, with the flags that the user has added. */
function wanted(config: Config, commandLine: readonly string[]): JsonObject {
  return config.agent.launch([...commandLine, ...(ownFlags(asObject(entryIn(config))) ?? [])])
}

export function stateOf(config: Config, commandLine: readonly string[]): McpEntryState {
  const found = entryIn(config)
  if (found === undefined) return "absent"
  const entry = asObject(found)
  if (!ownFlags(entry)) return "taken"
  return isDeepStrictEqual({ ...entry, ...wanted(config, commandLine) }, { ...entry }) ? "installed" : "outdated"
}

/** An edit counts only if it reads back as meant, with everything else as it was. */
function checked(config: Config, text: string, isAsMeant: (edited: Config) => boolean): string {
  const { editor, agent } = config
  const allElse = (source: string): JsonObject => {
    const all = editor.parse(source)
    return { ...all, [agent.section]: omit(asObject(all[agent.section]), [ENTRY]) }
  }
  try {
    if (isAsMeant({ ...config, text }) && isDeepStrictEqual(allElse(text), allElse(config.text))) return text
  } catch {}
  throw new Error(`its "${agent.section}" is written in a way that orca cannot edit safely`)
}

export function withEntry(config: Config, commandLine: readonly string[]): string {
  const { text, editor, agent } = config
  const state = stateOf(config, commandLine)
  if (state === "installed") return text
  const fields = wanted(config, commandLine)
  const edited =
    state === "absent"
      ? editor.add(text, agent.section, ENTRY, { ...fields, ...agent.defaults })
      : Object.entries(fields).reduce(
          (soFar, [key, value]) => editor.replace(soFar, [agent.section, ENTRY, key], value),
          text,
        )
  return checked(config, edited, (result) => stateOf(result, commandLine) === "installed")
}

export function withoutEntry(config: Config): string {
  const edited = config.editor.remove(config.text, [config.agent.section, ENTRY])
  return checked(config, edited, (result) => entryIn(result) === undefined)
}
