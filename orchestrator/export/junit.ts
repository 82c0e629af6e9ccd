// Replays as JUnit XML, which CI systems show as tests. No I/O here.
import type { ReplayCase } from "../api/replay-all.ts"

/** XML 1.0 cannot hold these at all, even escaped. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu

const escaped = (text: string): string =>
  text.replace(FORBIDDEN, "\ufffd").replace(/[<>&"\r]/g, (char) => `&#${char.charCodeAt(0)};`)

const seconds = (ms: number): string => (ms / 1000).toFixed(3)

function verdictOf({ result, error }: ReplayCase): string {
  if (error) {
    const [summary = ""] = error.message.split("\n")
    return `<error type="${escaped(error.reason)}" message="${escaped(summary)}">${escaped(error.message)}</error>`
  }
  const details = result?.details.map(({ kind, message, diff }) => `${kind}: ${message}\n${diff ? `${diff}\n` : ""}`)
  const text = escaped(details?.join("") ?? "")
  if (result?.ok === false) return `<failure message="${escaped(result.failures.join("; "))}">${text}</failure>`
  return text && `<system-out>${text}</system-out>`
}

export function junitReport(replays: readonly ReplayCase[]): string {
  const errors = replays.filter(({ error }) => error).length
  const failures = replays.filter(({ ok }) => !ok).length - errors
  const time = seconds(replays.reduce((sum, { durationMs }) => sum + durationMs, 0))
  const totals = `name="orca replay" tests="${replays.length}" failures="${failures}" errors="${errors}" time="${time}"`
  const testCase = (replay: ReplayCase): string =>
    `    <testcase classname="orca replay" name="${escaped(replay.run)}" time="${seconds(replay.durationMs)}">${verdictOf(replay)}</testcase>`
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...replays.map(testCase),
    "  </testsuite>",
    "</testsuites>",
    "",
  ].join("\n")
}
