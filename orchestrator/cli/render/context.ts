import { someOf } from "../../../spec/collections.ts"
import { promptTokens } from "../../../spec/usage.ts"
import type { CacheBreak, ContextItem, ContextResult } from "../../api/index.ts"
import { count, size } from "../../projections/units.ts"
import { joined, oneLine } from "../../projections/wording.ts"
import { shortDiff } from "./diff.ts"
import { table } from "./table.ts"
import { bold, dim, type Text, yellow } from "./text.ts"

const MOST_ITEMS = 20
const MOST_BREAKS = 5

interface Layout {
  readonly columns: number | undefined
  readonly all: boolean
}

const total = (items: readonly { bytes: number }[]): string => size(items.reduce((sum, { bytes }) => sum + bytes, 0))

const largest = <Item extends { bytes: number }>(items: readonly Item[], most: number): Item[] =>
  items.toSorted((a, b) => b.bytes - a.bytes).slice(0, most)

/** Of a long list, what a person asked, the largest and the latest. */
function itemTable(items: readonly ContextItem[], { columns, all }: Layout): Text {
  const prompts = items.filter(({ kind }) => kind === "prompt").slice(-MOST_ITEMS)
  const picked = new Set([...prompts, ...largest(items, 5), ...items.slice(-8)])
  const shown = all || items.length <= MOST_ITEMS ? items : items.filter((item) => picked.has(item))
  const rows = shown.map(({ message, kind, bytes, summary }) => [
    String(message),
    kind,
    size(bytes),
    oneLine(summary, 110),
  ])
  const more = `The prompts, the largest and the latest of ${items.length} parts. --all lists them all.`
  return [...table(["MSG", "KIND", "SIZE", "WHAT"], rows, columns), ...(shown.length < items.length ? [dim(more)] : [])]
}

function changeLines({ changes, compaction, seq }: ContextResult, layout: Layout): Text {
  if (!changes) return ["This is the first request of its conversation."]
  const { since, added, dropped, setup } = changes
  const [first] = added
  const gained = first
    ? `${count(added.length, "part")} added (${total(added)}), from message ${first.message} on`
    : "nothing added"
  const lost = dropped.length > 0 && `${dropped.length} dropped or rewritten (${total(dropped)})`
  return [
    `Since request ${since}: ${[gained, lost, ...setup.map(({ what }) => what)].filter(Boolean).join("; ")}.`,
    ...setup.flatMap(({ diff }) => shortDiff(diff, 8)),
    ...(lost && compaction?.seq !== seq ? itemTable(dropped, layout) : []),
  ]
}

function compactionLines({ compaction }: ContextResult, layout: Layout): Text {
  if (!compaction) return []
  const { seq, dropped, summary } = compaction
  return [
    "",
    yellow(`Compaction at ${seq} dropped ${count(dropped.length, "part")} (${total(dropped)}):`),
    ...itemTable(dropped, layout),
    ...(summary ? [`The summary that took their place: ${oneLine(summary, layout.all ? summary.length : 300)}`] : []),
  ]
}

function cacheLines(breaks: readonly CacheBreak[], { all }: Layout): Text {
  if (breaks.length === 0) return ["Nothing has broken the prompt cache."]
  const shown = all ? breaks : breaks.slice(-MOST_BREAKS)
  return [
    yellow(`The prompt cache was broken ${breaks.length === 1 ? "once" : `${breaks.length} times`}:`),
    ...shown.map(({ seq, cause, cachedBefore, cacheRead }) => {
      const tokens =
        cachedBefore && cacheRead !== null && cacheRead < cachedBefore
          ? ` (read ${cacheRead} of ${cachedBefore} cached tokens)`
          : ""
      return `  at ${seq}, ${cause}${tokens}`
    }),
  ]
}

export function contextText(result: ContextResult, layout: Layout): Text {
  const { seq, turn, model, subAgent, usage, system, tools, messages, messageCount } = result
  const tokens = usage && count(promptTokens(usage), "token")
  const toolSizes = largest(tools, tools.length).map(({ name, bytes }) => `${name} ${size(bytes)}`)
  const parts = [
    ["system", total(system), oneLine(system[0]?.summary ?? "none", 100)],
    [count(tools.length, "tool"), total(tools), someOf(toolSizes, layout.all ? tools.length : 4)],
    [count(messageCount, "message"), total(messages), ""],
  ]
  return [
    [
      bold(`Request ${seq}`),
      "  ",
      joined(result.runId, `turn ${turn}`, subAgent ? `sub-agent ${subAgent}` : "", model, tokens ?? ""),
    ],
    "",
    ...table(["PART", "SIZE", ""], parts, layout.all ? undefined : layout.columns),
    "",
    ...itemTable(messages, layout),
    "",
    ...changeLines(result, layout),
    ...compactionLines(result, layout),
    "",
    ...cacheLines(result.cacheBreaks, layout),
  ]
}
