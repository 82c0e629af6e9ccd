// Why a provider could not reuse its prompt cache. A cache holds a prefix: tools, then system prompt, then messages.
import { someOf } from "../../spec/collections.ts"
import type { Tool } from "../../spec/conversation.ts"
import { sortedJson } from "../../spec/json.ts"
import { partText } from "../../spec/matching/question.ts"
import type { Run } from "../../spec/reader.ts"
import { compactionsOf } from "./compactions.ts"
import { type ModelExchange, noveltyOf } from "./exchanges.ts"
import type { Difference } from "./grade.ts"
import { textDiff } from "./text-diff.ts"
import { oneLine } from "./wording.ts"

export interface CacheBreak {
  readonly seq: number
  readonly cause: string
  /** How many tokens the request before had left in the cache, and how many this one read. Null when not reported. */
  readonly cachedBefore: number | null
  readonly cacheRead: number | null
}

/** The shortest time for which Anthropic and OpenAI keep an unused prefix. */
const CACHE_LIFE_MS = 5 * 60_000
const CACHED_PARAMS = /^(thinking|tool_choice|reasoning)/

function toolChanges(before: readonly Tool[], after: readonly Tool[]): string {
  const [old, now] = [before, after].map((tools) => new Map(tools.map((tool) => [tool.name, sortedJson(tool)])))
  const changes = [...new Set([...before, ...after].map(({ name }) => name))].flatMap((name) => {
    if (old?.get(name) === now?.get(name)) return []
    return [`${name} ${old?.has(name) ? (now?.has(name) ? "changed" : "removed") : "added"}`]
  })
  return changes.length > 0 ? someOf(changes, 6) : "another order"
}

/** What differs between two requests apart from their messages, in the order in which a cache reads it. */
export function setupChanges(before: ModelExchange, after: ModelExchange): Difference[] {
  const [old, now] = [noveltyOf(before), noveltyOf(after)]
  const differs = (field: "system" | "tools" | "params"): boolean =>
    before.stated[field] !== after.stated[field] && sortedJson(old[field]) !== sortedJson(now[field])
  const changes = [
    old.model !== now.model && { what: `the model changed from ${old.model} to ${now.model}`, diff: "" },
    differs("tools") && { what: `the tools changed (${toolChanges(old.tools, now.tools)})`, diff: "" },
    differs("system") && {
      what: "the system prompt changed",
      diff: textDiff(old.system.join("\n"), now.system.join("\n")),
    },
  ]
  const [oldParams = {}, params = {}] = [before, after].map(({ stated }) => stated.params.data.params)
  const names = differs("params") ? [...new Set([...Object.keys(oldParams), ...Object.keys(params)])] : []
  const paramChanges = names
    .filter((name) => sortedJson(oldParams[name]) !== sortedJson(params[name]))
    .map((name) => ({ what: `${name} changed`, diff: textDiff(sortedJson(oldParams[name]), sortedJson(params[name])) }))
  return [...changes.filter((change) => change !== false), ...paramChanges]
}

function changedPrefix(before: ModelExchange, after: ModelExchange, isCompacted: boolean): string | undefined {
  const setup = setupChanges(before, after).find(({ what }) => what.startsWith("the ") || CACHED_PARAMS.test(what))
  const firstAdded = setup?.diff.match(/^\+(.+)/m)?.[1]
  if (setup) return firstAdded ? `${setup.what}: "${oneLine(firstAdded, 80)}"` : setup.what
  if (isCompacted) return "the conversation was compacted"
  const revised = after.request.data.revised?.[0]?.parts[0]
  return revised && `an earlier message was rewritten: "${oneLine(partText(revised), 80)}"`
}

/** The turn whose prefix this one could have reused. */
export const turnBefore = ({ events }: Run, turn: ModelExchange): ModelExchange | undefined =>
  turn.parent ?? compactionsOf(events).find(({ after }) => after === turn)?.before

export function cacheBreaks(run: Run, turns: readonly ModelExchange[]): CacheBreak[] {
  const compacted = new Set(compactionsOf(run.events).map(({ after }) => after))
  return turns.flatMap((after) => {
    const before = turnBefore(run, after)
    if (!before) return []
    const [earlier, usage] = [before.response?.data.usage, after.response?.data.usage]
    const cachedBefore = earlier ? (earlier.cacheRead ?? 0) + (earlier.cacheWrite ?? 0) : null
    const cacheRead = usage ? (usage.cacheRead ?? 0) : null
    const idleMs = Date.parse(after.request.time) - Date.parse(before.request.time)
    const hasMissed = cachedBefore !== null && cacheRead !== null && cacheRead < cachedBefore / 2
    const missed =
      idleMs > CACHE_LIFE_MS
        ? `the cache expired, ${Math.round(idleMs / 60_000)} minutes after the request before`
        : "the provider missed its cache, though the prefix was the same"
    const cause = changedPrefix(before, after, compacted.has(after)) ?? (hasMissed ? missed : undefined)
    return cause ? [{ seq: after.request.seq, cause, cachedBefore, cacheRead }] : []
  })
}
