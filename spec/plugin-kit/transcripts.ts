// Agents keep each conversation as a file of JSON lines.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { parseJson } from "../json.ts"

export function transcriptsNewestFirst(folder: string, { recursive = false } = {}): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive, encoding: "utf8" }) : []
  return names
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => ({
      path: join(folder, name),
      time: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }))
    .sort((a, b) => b.time - a.time)
    .map(({ path }) => path)
}

/** As values and not text, so that redaction can tell a signature from a secret. */
export const readTranscript = (path: string): unknown[] =>
  readFileSync(path, "utf8")
    .split("\n")
    .map(parseJson)
    .filter((entry) => entry !== undefined)

export const transcriptText = (entries: readonly unknown[]): string =>
  entries.map((entry) => `${JSON.stringify(entry)}\n`).join("")
