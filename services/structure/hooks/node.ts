// Preloaded into every Node process of the agent. Both frameworks keep their state under a global symbol, so nothing
// is imported, bundled programs work too, and a program that uses neither pays for two property definitions.
import { watchGraphs } from "./langgraph.ts"
import { watchAgents } from "./openai-agents.ts"
import { quietly } from "./write.ts"

function whenSet<Value>(name: string, watch: (value: Value) => void): void {
  const symbol = Symbol.for(name)
  if (symbol in globalThis) return
  Object.defineProperty(globalThis, symbol, {
    configurable: true,
    get: () => undefined,
    set(value: Value) {
      Object.defineProperty(globalThis, symbol, { value, configurable: true, writable: true })
      quietly(() => watch(value))
    },
  })
}

whenSet("openai.agents.core.traceProvider", watchAgents)
whenSet("ls:tracing_async_local_storage", watchGraphs)
