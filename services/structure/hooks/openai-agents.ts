// Watches spans as they are made, and not through a trace processor: programs replace those, or turn tracing off.
import { OFFLINE_VARIABLE } from "../marks.ts"
import { quietly, writeMark } from "./write.ts"

interface SpanData {
  readonly type: string
  readonly name?: string
  readonly from_agent?: string
  readonly to_agent?: string
  readonly triggered?: boolean
}

interface Span {
  readonly spanData: SpanData
  start(): void
  end(): void
  setError(error: { message?: string }): void
}

interface TraceProvider {
  createSpan(options: unknown, parent?: Partial<Span>): Span
}

type Globals = Record<symbol, { getStore(): { span?: Span } | undefined } | undefined>

/** For each span, the agent that it is or is inside. By its data, because the SDK clones spans and not their data. */
const agentOf = new WeakMap<object, string | undefined>()

const currentSpan = (): Span | undefined =>
  (globalThis as unknown as Globals)[Symbol.for("openai.agents.core.asyncLocalStorage")]?.getStore()?.span

function before<Method extends "start" | "end" | "setError">(span: Span, method: Method, act: Span[Method]): void {
  const original = span[method]
  const value = function (this: Span, ...params: unknown[]): unknown {
    quietly(() => Reflect.apply(act, this, params))
    return Reflect.apply(original, this, params)
  }
  Object.defineProperty(span, method, { value, configurable: true, writable: true })
}

function watchSpan(span: Span, within: Partial<Span> | undefined): void {
  const data = span.spanData
  const parent = agentOf.get(within?.spanData ?? {})
  const id = crypto.randomUUID()
  agentOf.set(data, data.type === "agent" ? id : parent)
  const { name = "" } = data
  let error: string | undefined
  if (data.type === "agent") {
    before(span, "start", () => writeMark(id, parent, { kind: "agent", name }))
    before(span, "setError", ({ message }) => {
      error = message
    })
    before(span, "end", () => writeMark(id, parent, { kind: "end", error }))
  } else if (data.type === "handoff") {
    before(span, "end", () =>
      writeMark(id, parent, { kind: "handoff", from: data.from_agent ?? "", to: data.to_agent ?? "" }),
    )
  } else if (data.type === "guardrail") {
    before(span, "end", () => writeMark(id, parent, { kind: "guardrail", name, triggered: data.triggered === true }))
  }
}

function dropTraceUploads(): void {
  const { fetch } = globalThis
  globalThis.fetch = async (input, init) =>
    String(input).endsWith("/traces/ingest") ? new Response(null, { status: 204 }) : fetch(input, init)
}

export function watchAgents(provider: TraceProvider): void {
  if (process.env[OFFLINE_VARIABLE]) dropTraceUploads()
  const { createSpan } = provider
  provider.createSpan = (options, parent) => {
    const span = createSpan.call(provider, options, parent)
    quietly(() => watchSpan(span, parent?.spanData ? parent : currentSpan()))
    return span
  }
}
