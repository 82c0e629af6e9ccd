// What caused what. A recorded edge is a cause that a layer saw; an inferred one is worked out here, and never stored.

import { groupBy } from "../../spec/collections.ts"
import { eventsOf, type TraceEvent } from "../../spec/events.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { BLAME_RULES, type Blame, blamesOf } from "./blame.ts"
import { compactionsOf } from "./compactions.ts"
import type { ModelExchange } from "./exchanges.ts"
import { linksOf } from "./links.ts"
import { commandRunsOf } from "./tests.ts"
import { threadsOf } from "./threads.ts"

export interface Edge {
  /** Both are `seq` numbers. */
  readonly from: number
  readonly to: number
  readonly kind: "recorded" | "inferred"
  /** A stable name for the reason, and the reason in words. */
  readonly rule: string
  readonly why: string
}

type Reason = Pick<Edge, "rule" | "why">

const RECORDED: Readonly<Record<string, Reason>> = {
  "model.request model.response": { rule: "response", why: "the model answered" },
  "model.response tool.call": { rule: "tool-call", why: "the answer asked for this call" },
  "tool.call tool.result": { rule: "call-id", why: "the result bears the call's id" },
  "tool.result model.request": { rule: "result-sent", why: "the request carried this result" },
  "model.response model.request": { rule: "continues", why: "the request continues this answer" },
  "shell.command shell.result": { rule: "exit", why: "the command ended" },
}
const REPORTED: Reason = { rule: "reported", why: "its layer reported this cause" }

/** How many of the changes before a test run are linked to its outcome. */
const MOST_SUSPECTED_CHANGES = 20

const edge = (kind: Edge["kind"], from: TraceEvent | undefined, to: TraceEvent | undefined, reason: Reason): Edge[] =>
  from && to ? [{ from: from.seq, to: to.seq, kind, ...reason }] : []

const inferred = (from: TraceEvent | undefined, to: TraceEvent | undefined, rule: string, why: string): Edge[] =>
  edge("inferred", from, to, { rule, why })

/** A snapshot is how orca came to see a change, and not why it happened, so snapshots stay out of the graph. */
function recordedEdges({ events }: Run): Edge[] {
  const { byId } = linksOf(events)
  const edges: Edge[] = []
  for (const event of events) {
    for (const id of event.causes ?? []) {
      const cause = byId.get(id)
      if (!cause || cause.type === "fs.snapshot" || event.type === "fs.snapshot") continue
      const { rule, why } = RECORDED[`${cause.type} ${event.type}`] ?? REPORTED
      edges.push({ from: cause.seq, to: event.seq, kind: "recorded", rule, why })
    }
  }
  return edges
}

function commandEdges({ events }: Run): Edge[] {
  const { commands, resultOfCall } = linksOf(events)
  return commands.flatMap(({ call, command, result }) => {
    const told = call && resultOfCall.get(call.id)
    const hadEnded = told && result && result.clock <= told.clock
    return [
      ...inferred(call, command, "same-command", "the call asks for this command line"),
      ...(hadEnded ? inferred(result, told, "command-output", "the result tells of this command") : []),
    ]
  })
}

const changeEdges = (run: Run): Edge[] =>
  blamesOf(run).flatMap(({ change, suspects }) =>
    suspects
      .filter(({ reach }) => reach === suspects[0]?.reach)
      .flatMap(({ event, reach }) => edge("inferred", event, change, BLAME_RULES[reach])),
  )

/** A test run that fails, or passes again, is put down to the changes made since the tests last came out otherwise. */
function testEdges(run: Run): Edge[] {
  const madeAt = ({ change, suspects }: Blame): number => suspects[0]?.event.clock ?? change.clock
  const waiting = [...blamesOf(run)].sort((a, b) => madeAt(b) - madeAt(a))
  const tests = commandRunsOf(run.events).filter(({ isTest }) => isTest)
  let suspected: Blame[] = []
  return tests.flatMap(({ end, failed, call }, index) => {
    const since: Blame[] = []
    while (waiting.length > 0 && madeAt(waiting.at(-1) as Blame) < end.clock) since.push(waiting.pop() as Blame)
    const isOwn = ({ suspects: [first] }: Blame): boolean =>
      first !== undefined && (first.shell?.result === end || first.event === call)
    const hasTurned = failed !== (tests[index - 1]?.failed ?? false)
    if (hasTurned) suspected = since.filter((blame) => !isOwn(blame)).slice(-MOST_SUSPECTED_CHANGES)
    else if (!failed) return []
    const [rule, why] = failed
      ? ["changed-before-failure", "changed before the tests began to fail"]
      : ["changed-before-pass", "changed since the tests last failed"]
    return suspected.flatMap(({ change }) => inferred(change, end, rule, why))
  })
}

function subAgentEdges({ events }: Run): Edge[] {
  const { resultOfCall } = linksOf(events)
  return threadsOf(events).flatMap(({ startedBy, turns, parent }) => {
    if (!startedBy) return []
    const last = turns.at(-1)?.response
    const report = textOf(last?.data.content ?? []).slice(0, 200)
    const result = resultOfCall.get(startedBy.id)
    // A sub-agent in the background reports in a later message, and not in the call's result.
    const heard =
      last && result && result.clock < last.clock
        ? parent?.turns.find(
            ({ request: { clock, data }, results }) =>
              clock > last.clock &&
              textOf([
                ...data.added.flatMap(({ parts }) => parts),
                ...results.flatMap(({ data }) => data.content),
              ]).includes(report),
          )?.request
        : result
    return [
      ...inferred(startedBy, turns[0]?.request, "sub-agent", "the call's input is this sub-agent's prompt"),
      ...inferred(last, heard, "sub-agent-report", "it brings back the sub-agent's last answer"),
    ]
  })
}

const compactionEdges = ({ events }: Run): Edge[] =>
  compactionsOf(events).flatMap(({ summary, after }) =>
    summary === after.parent
      ? []
      : inferred(summary?.response, after.request, "summary", "the request holds this summary"),
  )

function mcpEdges({ events }: Run): Edge[] {
  const { resultOfCall } = linksOf(events)
  const calls = groupBy(eventsOf(events, "tool.call"), ({ data }) => data.callId)
  const replies = new Map(eventsOf(events, "mcp.response").map((reply) => [reply.causes?.[0], reply]))
  const openCallOf = openCallFinder(events)
  return eventsOf(events, "mcp.request").flatMap((request) => {
    const { callId, tool } = request.data
    const named = calls.get(callId ?? "")?.[0]
    const call = named ?? (tool ? openCallOf(request, tool) : undefined)
    return [
      ...(named
        ? edge("recorded", call, request, { rule: "call-id", why: "the message bears the call's id" })
        : inferred(call, request, "same-tool", "an open call asks for this tool")),
      ...inferred(
        replies.get(request.id),
        resultOfCall.get(call?.id ?? ""),
        "mcp-reply",
        "the result tells of this reply",
      ),
    ]
  })
}

/** Finds the call of a tool in the last turn that was still at work at a message. It must be asked in clock order. */
function openCallFinder(events: readonly TraceEvent[]): (message: TraceEvent, tool: string) => TraceEvent | undefined {
  const { turns, resultOfCall } = linksOf(events)
  const coming = turns.toReversed()
  const begun: ModelExchange[] = []
  return ({ clock }, tool) => {
    const isOpen = (call: TraceEvent): boolean => (resultOfCall.get(call.id)?.clock ?? Infinity) > clock
    while ((coming.at(-1)?.request.clock ?? Infinity) < clock) begun.push(coming.pop() as ModelExchange)
    while (begun.at(-1)?.calls.some(isOpen) === false) begun.pop()
    return begun
      .at(-1)
      ?.calls.find(
        ({ data }) => data.name.endsWith(tool) || (typeof data.input === "string" && data.input.includes(tool)),
      )
  }
}

/** Ordered by effect, then by cause. */
export const edgesOf = (run: Run): Edge[] =>
  [recordedEdges, commandEdges, changeEdges, testEdges, subAgentEdges, compactionEdges, mcpEdges]
    .flatMap((find) => find(run))
    .sort((a, b) => a.to - b.to || a.from - b.from)
