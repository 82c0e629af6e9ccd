import { mkdirSync, writeFileSync } from "node:fs"
import { hostname } from "node:os"
import { dirname, resolve } from "node:path"
import { readRepositoryState } from "../../services/lib/snapshots/git-state.ts"
import type { Usage } from "../../spec/conversation.ts"
import { misuse } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import { textOf } from "../../spec/parts.ts"
import type { Run } from "../../spec/reader.ts"
import { pluginsOf } from "../plugins/catalogue.ts"
import { type CacheBreak, cacheBreaks, setupChanges, turnBefore } from "../projections/cache-breaks.ts"
import { compactionsOf } from "../projections/compactions.ts"
import {
  bytesOf,
  type ContextItem,
  itemsNotIn,
  itemsOf,
  requestAt,
  type SeenItem,
  toolBytes,
} from "../projections/context.ts"
import { pricedCall } from "../projections/cost.ts"
import type { ModelExchange } from "../projections/exchanges.ts"
import type { Difference } from "../projections/grade.ts"
import { linksOf } from "../projections/links.ts"
import { anonymise, systemPromptOf } from "../projections/system-prompt.ts"
import { threadsByEvent, threadsOf } from "../projections/threads.ts"
import { oneLine } from "../projections/wording.ts"
import type { Project } from "../store/project.ts"
import { openRun } from "../store/runs.ts"
import { eventAt } from "./inspect.ts"

export interface ContextOptions {
  /** Any event: its own request, or else the last one before it. The default is the main agent's last request. */
  readonly at?: number
}

export interface ContextResult {
  readonly runId: string
  /** Of the request. */
  readonly seq: number
  readonly turn: number
  readonly model: string
  /** Null for the agent itself. */
  readonly subAgent: string | null
  readonly usage: Usage | null
  readonly system: readonly { readonly bytes: number; readonly summary: string }[]
  readonly tools: readonly { readonly name: string; readonly bytes: number }[]
  readonly messageCount: number
  /** One for each part of each message. */
  readonly messages: readonly ContextItem[]
  /** Since the request before it in its conversation. Null for the first. */
  readonly changes: {
    readonly since: number
    readonly added: readonly ContextItem[]
    readonly dropped: readonly ContextItem[]
    readonly setup: readonly Difference[]
  } | null
  /** The conversation's last compaction up to this request, and the summary that the model wrote for it. */
  readonly compaction: {
    readonly seq: number
    readonly dropped: readonly ContextItem[]
    readonly summary: string | null
  } | null
  /** In this conversation, up to this request. */
  readonly cacheBreaks: readonly CacheBreak[]
}

export interface SystemPromptOptions extends ContextOptions {
  /** A folder in which to file it, as AGENT/MODEL.md. */
  readonly out?: string
}

export interface SystemPromptResult {
  readonly runId: string
  readonly seq: number
  readonly agent: string
  readonly model: string
  readonly text: string
  readonly file: string | null
}

function turnAt({ events }: Run, at: number | undefined): ModelExchange {
  const { turns, turnOf, commandOf } = linksOf(events)
  const [first] = turns
  if (!first) throw misuse("This run holds no model request that orca can read. `orca show` says why.")
  if (at === undefined) {
    const main = new Set(threadsOf(events).flatMap((thread) => (thread.depth === 0 ? thread.turns : [])))
    // Side calls that no rule knows, such as for a title, come with no tools.
    const working = turns.findLast((turn) => main.has(turn) && turn.stated.tools.data.tools?.length)
    return working ?? turns.findLast((turn) => main.has(turn)) ?? first
  }
  const { id, clock } = eventAt(events, at)
  return (
    turnOf.get(commandOf.get(id)?.call?.id ?? id) ?? turns.findLast(({ request }) => request.clock <= clock) ?? first
  )
}

export async function context(
  project: Project,
  name: string | undefined,
  { at }: ContextOptions = {},
): Promise<ContextResult> {
  const run = openRun(project, name)
  const rules = await pluginsOf(project).rules(run.manifest.agent.adapter)
  const turn = turnAt(run, at)
  const thread = threadsByEvent(run).get(turn.request.id)
  const history = thread?.turns.slice(0, thread.turns.indexOf(turn) + 1) ?? []
  const itemsAt = (other: ModelExchange): SeenItem[] => itemsOf(run, requestAt(run, other), rules)
  const request = requestAt(run, turn)
  const items = itemsOf(run, request, rules)
  const before = turnBefore(run, turn)
  const earlier = before ? itemsAt(before) : []
  const compaction = compactionsOf(run.events).findLast(({ after }) => history.includes(after))
  return {
    runId: run.manifest.id,
    seq: turn.request.seq,
    turn: linksOf(run.events).turns.indexOf(turn) + 1,
    model: pricedCall(run, turn).model,
    subAgent: thread?.depth ? thread.name : null,
    usage: turn.response?.data.usage ?? null,
    system: request.system.map((text) => ({ bytes: bytesOf(text), summary: oneLine(text, 160) })),
    tools: request.tools.map((tool) => ({ name: tool.name, bytes: toolBytes(tool) })),
    messageCount: request.messages.length,
    messages: items.map(({ item }) => item),
    changes: before
      ? {
          since: before.request.seq,
          added: itemsNotIn(earlier, items),
          dropped: itemsNotIn(items, earlier),
          setup: setupChanges(before, turn),
        }
      : null,
    compaction: compaction
      ? {
          seq: compaction.after.request.seq,
          dropped: itemsNotIn(itemsAt(compaction.after), itemsAt(compaction.before)),
          summary: textOf(compaction.summary?.response?.data.content ?? []) || null,
        }
      : null,
    cacheBreaks: cacheBreaks(run, history),
  }
}

/** A recorded name can be anything, and must not lead out of the folder. */
const fileName = (name: string): string => name.replace(/[^\w.-]+|^\./g, "_").slice(0, 100) || "unknown"

export async function systemPrompt(
  project: Project,
  name: string | undefined,
  { at, out }: SystemPromptOptions = {},
): Promise<SystemPromptResult> {
  const run = openRun(project, name)
  const rules = await pluginsOf(project).rules(run.manifest.agent.adapter)
  const turn = turnAt(run, at)
  const { id: runId, agent, git } = run.manifest
  const gitConfig = new Map(readRepositoryState(runPaths(run.dir).fs)?.config)
  const names = [
    ["host", hostname()],
    ["user", project.env.USER],
    ["name", gitConfig.get("user.name")],
    ["email", gitConfig.get("user.email")],
    ["branch", /^(main|master|trunk|develop)$/.test(git?.branch ?? "") ? undefined : git?.branch],
  ] as const
  const text = anonymise(systemPromptOf(requestAt(run, turn)), run.manifest, names, rules)
  if (text === "") throw misuse(`Request ${turn.request.seq} has no system prompt.`)
  const { model } = turn.request.data
  const file = out === undefined ? null : resolve(project.cwd, out, fileName(agent.adapter), `${fileName(model)}.md`)
  if (file) {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, `${text}\n`)
  }
  return { runId, seq: turn.request.seq, agent: agent.adapter, model, text, file }
}
