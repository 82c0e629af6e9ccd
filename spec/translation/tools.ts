// Offers the agent's tools as plain functions, and turns the model's calls back into what the agent declared.
import type { Tool, ToolCallPart } from "../conversation.ts"
import { sha256 } from "../integrity.ts"
import { asObject, asString, isObject, type JsonObject } from "../json.ts"
import type { AgentCall } from "./codec.ts"
import type { FunctionTool, Losses } from "./portable.ts"
import { inputSchema } from "./schemas.ts"

const NAME = /^[a-zA-Z_][\w-]{0,63}$/
const FREEFORM_SCHEMA = {
  type: "object",
  properties: { input: { type: "string", description: "The tool's whole input, as plain text." } },
  required: ["input"],
}

type Named = Pick<Tool, "name" | "namespace">

export function portableName({ name, namespace }: Named): string {
  const full = !namespace || namespace === "functions" || namespace === name ? name : `${namespace}__${name}`
  if (NAME.test(full)) return full
  return `${full
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![a-zA-Z_])/, "_")
    .slice(0, 55)}_${sha256(full).slice(0, 8)}`
}

/** Undefined for a tool that the provider runs or defines, which no other has. */
function kindOf({ parameters, extra = {} }: Tool): AgentCall["kind"] | undefined {
  if (extra.type === "tool_search") return extra.execution === "client" ? "search" : undefined
  if (extra.type === "custom") return parameters === undefined ? "freeform" : "function"
  return extra.type === undefined || extra.type === "function" ? "function" : undefined
}

function asFunction(tool: Tool, kind: AgentCall["kind"], losses: Losses): FunctionTool {
  const name = portableName(tool)
  if (tool.extra?.strict === true) losses.add("strict checking of tool inputs")
  if (tool.extra?.defer_loading === true) losses.add("the deferred loading of tools")
  if (kind !== "freeform")
    return { name, description: tool.description, schema: inputSchema(tool.parameters, name, losses) }
  const format = asObject(tool.extra?.format)
  const grammar = asString(format.definition ?? asObject(format.grammar).definition)
  if (grammar) losses.add(`the enforcement of the grammar of ${name}`)
  const usage = "Whatever the above says about JSON, put the tool's text in the `input` field."
  const description = [tool.description, usage, grammar && `The text must follow this grammar:\n${grammar}`]
  return { name, description: description.filter(Boolean).join("\n\n"), schema: FREEFORM_SCHEMA }
}

/** For a dialect whose calls always take an object. */
export const asInputObject = (input: unknown): JsonObject => (isObject(input) ? input : { input })

export class Toolbox {
  readonly #tools = new Map<string, { tool: Tool; kind: AgentCall["kind"]; offered: FunctionTool }>()

  constructor(tools: readonly Tool[], losses: Losses) {
    for (const tool of tools) {
      const kind = kindOf(tool)
      if (kind) this.#tools.set(portableName(tool), { tool, kind, offered: asFunction(tool, kind, losses) })
      else losses.add(`the provider's own tool ${tool.name}`)
    }
  }

  get offered(): FunctionTool[] {
    return [...this.#tools.values()].map(({ offered }) => offered)
  }

  toAgent({ name, input }: ToolCallPart, id: string): AgentCall {
    const { tool, kind = "function" } = this.#tools.get(name) ?? {}
    const call = { id, name: tool?.name ?? name, namespace: tool?.namespace, kind, input }
    if (kind !== "freeform" || typeof input === "string") return call
    // Models sometimes give the one field another name.
    const texts = [asObject(input).input, ...Object.values(asObject(input))]
    return { ...call, input: texts.find((value) => typeof value === "string") ?? JSON.stringify(input) }
  }
}
