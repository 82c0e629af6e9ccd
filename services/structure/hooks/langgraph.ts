// Adds a callback handler to every LangChain run, as `registerConfigureHook` would if it could be imported from here.
import { writeMark } from "./write.ts"

type Variables = Record<PropertyKey, unknown>
type Store = Record<symbol, Variables | undefined>

const VARIABLES = Symbol.for("lc:context_variables")
const HANDLER_VARIABLE = "orca:structure"

/** For each run that is under way, the node that it is or is inside. */
const nodeOf = new Map<string | undefined, string | undefined>()

function end(runId: string, error?: string): void {
  if (nodeOf.get(runId) === runId) writeMark(runId, undefined, { kind: "end", error })
  nodeOf.delete(runId)
}

const handler = {
  name: "orca_structure",
  awaitHandlers: true,
  copy: (): unknown => handler,
  handleChainStart(...params: unknown[]): void {
    const [, , runId, parentRunId, tags = [], metadata = {}, , name] = params as [
      unknown,
      unknown,
      string,
      string?,
      string[]?,
      Variables?,
      unknown?,
      string?,
    ]
    const parent = nodeOf.get(parentRunId)
    const isStep = tags.some((tag) => tag.startsWith("graph:step:")) && !tags.includes("langsmith:hidden")
    const isNode = isStep && name !== undefined && name === metadata.langgraph_node
    nodeOf.set(runId, isNode ? runId : parent)
    if (isNode) writeMark(runId, parent, { kind: "node", name, step: Number(metadata.langgraph_step) })
  },
  handleChainEnd: (_outputs: unknown, runId: string): void => end(runId),
  // An interrupt, or a command to the parent graph, is thrown and is no failure.
  handleChainError: (error: Error & { is_bubble_up?: boolean }, runId: string): void =>
    end(runId, error?.is_bubble_up ? undefined : String(error)),
}

const hook = { contextVar: HANDLER_VARIABLE, inheritable: true }
const extended = new WeakSet<object>()

/** The key of the hooks is a private symbol, which only its description gives away. */
function withOurHook(variables: Variables): Variables {
  const proxy = new Proxy(variables, {
    get(target, key) {
      if (key === HANDLER_VARIABLE) return handler
      if (typeof key !== "symbol" || key.description !== "lc:configure_hooks") return target[key]
      return [...new Set([...((target[key] as unknown[]) ?? []), hook])]
    },
  })
  extended.add(proxy)
  return proxy
}

export function watchGraphs(storage: { getStore(): Store | undefined }): void {
  const { getStore } = storage
  const outermost: Store = {}
  storage.getStore = () => {
    const store = getStore.call(storage) ?? outermost
    const variables = store[VARIABLES] ?? {}
    if (!extended.has(variables)) Reflect.set(store, VARIABLES, withOurHook(variables))
    return store
  }
}
