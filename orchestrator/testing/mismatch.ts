// Tells a test's author how it has parted from its recording. No I/O here.
import { isAbsolute } from "node:path"
import { structuredPatch } from "diff"
import { eventsOf } from "../../spec/events.ts"
import { textOf } from "../../spec/parts.ts"
import { hasPlaceholder } from "../../spec/placeholder.ts"
import type { Run } from "../../spec/reader.ts"
import type { ReplayDetail, ReplayReport } from "../projections/replay-report.ts"

const MOST_DETAILS = 8
const MOST_DIFF_LINES = 60
const DIFF_TIMEOUT_MS = 1000

export interface Mismatch {
  readonly text: string
  /** A request changed. Otherwise the test only stopped short, which its own failure may well explain. */
  readonly isChange: boolean
}

function diffOf(before: string, after: string): string | undefined {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, timeout: DIFF_TIMEOUT_MS })
  return patch?.hunks.map(({ lines }) => lines.join("\n")).join("\n…\n")
}

/** Each prompt that was refused, against the nearest recorded one. */
function promptDiffs(recorded: Run, live: Run): ReplayDetail[] {
  const requests = new Map(eventsOf(recorded.events, "model.request").map((request) => [request.id, request]))
  return eventsOf(live.events, "model.request").flatMap((request): ReplayDetail[] => {
    const { served, housekeeping } = request.data
    const twin = served?.miss && !housekeeping ? requests.get(served.recorded ?? "") : undefined
    if (!twin) return []
    const [before = "", after = ""] = [twin, request].map(({ data }) =>
      data.added.map(({ role, parts }) => `${role}: ${textOf(parts)}\n`).join(""),
    )
    const diff = diffOf(before, after)
    return diff ? [{ kind: "unmatched", message: "The prompt changed (- recorded, + now):", diff }] : []
  })
}

function detailText({ message, diff }: ReplayDetail): string {
  const lines = diff?.trimEnd().split("\n") ?? []
  const cut = lines.length > MOST_DIFF_LINES ? [`… and ${lines.length - MOST_DIFF_LINES} more lines`] : []
  return [message, ...[...lines.slice(0, MOST_DIFF_LINES), ...cut].map((line) => `    ${line}`)].join("\n")
}

export function mismatchOf(
  report: ReplayReport & { readonly failures: readonly string[] },
  recorded: Run,
  live: Run,
): Mismatch | undefined {
  const { failures, details, unmatched, divergences, retrieval } = report
  if (failures.length === 0) return undefined
  // Once a request is refused, the calls and files that never came are only its consequences.
  const causes = unmatched > 0 ? details.filter(({ kind }) => kind !== "unused" && kind !== "files") : details
  const texts = new Set([...promptDiffs(recorded, live), ...causes].map(detailText))
  const reasons = (unmatched > 0 ? failures.slice(0, 1) : failures).join("; ").replace(", and --strict is on", "")
  return {
    text: [`${reasons}.`, ...[...texts].slice(0, MOST_DETAILS)].join("\n\n"),
    isChange: unmatched + divergences + retrieval.unmatched > 0,
  }
}

/** A full path differs from clone to clone, and a redacted argument cannot be compared. */
export function changedArguments(before: readonly string[], now: readonly string[]): Mismatch | undefined {
  const isAlike = (was: string, is: string): boolean => hasPlaceholder(was) || (isAbsolute(was) && isAbsolute(is))
  const aligned = now.map((arg, index) => (isAlike(before[index] ?? "", arg) ? before[index] : arg))
  const diff = diffOf(`${before.join("\n")}\n`, `${aligned.join("\n")}\n`)
  const message = "the agent's arguments changed (- recorded, + now):"
  return diff ? { text: detailText({ kind: "divergence", message, diff }), isChange: true } : undefined
}
