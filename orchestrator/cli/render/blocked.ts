import { homedir, tmpdir } from "node:os"
import { groupBy } from "../../../spec/collections.ts"
import type { Blocked } from "../../api/index.ts"
import { count } from "../../projections/units.ts"
import { dim, type Text, yellow } from "./text.ts"

const MOST_LINES = 10

/** An agent keeps dozens of files of its own, so writes are told by the entry of HOME or /tmp that holds them. */
function groupOf(path: string): string {
  const top = [homedir(), tmpdir()].find((folder) => path.startsWith(`${folder}/`))
  const name = top && path.slice(top.length + 1).split("/")[0]
  return name && (top === tmpdir() ? /^(claude|codex|node-compile)/.test(name) : name.startsWith("."))
    ? `${top}/${name}`
    : path.replace(/(\/node_modules)\/.*/, "$1")
}

export function blockedText({ network, writes }: Blocked): Text {
  const lines = [
    ...network.map(({ target, count: times }) => `network: ${target}${times > 1 ? ` (${times} times)` : ""}`),
    ...[...groupBy(writes, ({ path }) => groupOf(path))].map(([folder, [first, ...more]]) =>
      more.length > 0
        ? `writes to ${count(more.length + 1, "file")} in ${folder}`
        : `${first?.action === "deleted" ? "deleting" : "a write to"} ${first?.path}`,
    ),
  ]
  return [
    ...lines.slice(0, MOST_LINES).map((line) => [yellow("blocked "), line.replaceAll("\n", " ")]),
    ...(lines.length > MOST_LINES ? [dim(`… and ${lines.length - MOST_LINES} more, which --json shows`)] : []),
  ]
}
