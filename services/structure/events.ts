// Turns marks into events. No I/O here.
import type { LayerContext } from "../../spec/plugin.ts"
import type { Mark } from "./marks.ts"

interface Ended {
  readonly durationMs: number
  readonly error?: string
}

const outcome = ({ durationMs, error }: Ended): string => [`${durationMs} ms`, error].filter(Boolean).join(" · ")

export const EVENTS = {
  "agent.start": ({ name }: { name: string }) => name,
  "agent.end": (data: { name: string } & Ended) => `${data.name} · ${outcome(data)}`,
  "agent.handoff": ({ from, to }: { from: string; to: string }) => `${from} → ${to}`,
  "agent.guardrail": ({ name, triggered }: { name: string; triggered: boolean }) =>
    `${name} · ${triggered ? "triggered" : "passed"}`,
  "graph.enter": ({ node, step }: { node: string; step: number }) => `${node} · step ${step}`,
  "graph.exit": (data: { node: string; step: number } & Ended) => `${data.node} · step ${data.step} · ${outcome(data)}`,
}

export function markReader(emit: LayerContext<typeof EVENTS>["emit"]): (mark: Mark) => void {
  const open = new Map<string, { eventId: string; start: Extract<Mark, { kind: "agent" | "node" }> }>()

  const end = ({ id, at }: Mark, error: string | undefined): void => {
    const { eventId, start } = open.get(id) ?? {}
    if (!start) return
    open.delete(id)
    const ended = { durationMs: Math.max(0, Math.round(at - start.at)), error: error ?? undefined }
    const options = { at, causes: [eventId], failed: Boolean(error) }
    if (start.kind === "agent") emit("agent.end", { name: start.name, ...ended }, options)
    else emit("graph.exit", { node: start.name, step: start.step, ...ended }, options)
  }

  return (mark) => {
    const options = { at: mark.at, causes: [open.get(mark.parent ?? "")?.eventId] }
    switch (mark.kind) {
      case "agent":
        open.set(mark.id, { start: mark, eventId: emit("agent.start", { name: mark.name }, options) })
        break
      case "node":
        open.set(mark.id, { start: mark, eventId: emit("graph.enter", { node: mark.name, step: mark.step }, options) })
        break
      case "handoff":
        emit("agent.handoff", { from: mark.from, to: mark.to }, options)
        break
      case "guardrail":
        emit("agent.guardrail", { name: mark.name, triggered: mark.triggered }, { ...options, failed: mark.triggered })
        break
      case "end":
        end(mark, mark.error)
    }
  }
}
