import type { AgentReadiness } from "../../api/index.ts"
import { warningLines } from "./run.ts"
import { bold, cyan, dim, green, type Line, red, type Text, yellow } from "./text.ts"

const MOST_MODELS = 12

const ANSWERS = { yes: green("yes"), no: red("no"), unknown: yellow("unknown") }
const SIGNED_IN = { "not-installed": "unknown", "signed-out": "no", installed: "unknown", ready: "yes" } as const

const row = (label: string, ...rest: Exclude<Line, readonly unknown[]>[]): Line => [
  dim(`  ${label.padEnd(11)}`),
  ...rest,
]

export function readinessText({ title, command, state, path, version, next, models, warnings }: AgentReadiness): Text {
  const more = models.length > MOST_MODELS ? `, and ${models.length - MOST_MODELS} more (--json lists all)` : ""
  return [
    [bold(title)],
    row(
      "installed",
      ANSWERS[path ? "yes" : "no"],
      path ? `  ${version ?? "(version unknown)"} at ${path}` : `  there is no ${command} on PATH`,
    ),
    ...(path ? [row("signed in", ANSWERS[SIGNED_IN[state]])] : []),
    row("ready", ANSWERS[path ? SIGNED_IN[state] : "no"]),
    ...(models.length > 0 ? [row("models", models.slice(0, MOST_MODELS).join(", "), more)] : []),
    ...warningLines(warnings),
    ...(next ? [[dim("Next: "), cyan(next)]] : []),
  ]
}
