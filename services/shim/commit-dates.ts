// A commit's hash depends on the second in which it was made. The reflog says which that was.
import { statSync } from "node:fs"
import { join } from "node:path"
import { readIfPresent } from "../lib/files.ts"
import { gitFolders } from "../lib/snapshots/git-state.ts"

/** The reflog keeps whole seconds, and the shim hears of a command a little after it has begun. */
const SLACK_MS = 2000
const ENTRY = /> (\d+) ([+-]\d{4})\t(?!checkout:|reset:)/g

const firstCommitDate = (reflog: string, sinceMs: number): string | undefined =>
  [...reflog.matchAll(ENTRY)]
    .find(([, seconds]) => Number(seconds) * 1000 >= sinceMs - SLACK_MS)
    ?.slice(1)
    .join(" ")

/** Returns what to call when a command ends: it gives the date of the first commit that the command made, if any. */
export async function watchCommits(root: string): Promise<(startedMs: number) => string | undefined> {
  const own = statSync(join(root, ".git"), { throwIfNoEntry: false })?.isFile()
    ? (await gitFolders(root))?.own
    : undefined
  const logs = ["logs/HEAD", "logs/refs/stash"].map((name) => ({
    path: join(own ?? join(root, ".git"), name),
    seen: 0,
  }))
  const news = (): string[] =>
    logs.map((log) => {
      const from = log.seen
      log.seen = statSync(log.path, { throwIfNoEntry: false })?.size ?? 0
      return log.seen > from ? (readIfPresent(log.path)?.toString("utf8", from) ?? "") : ""
    })
  news()
  return (startedMs) => firstCommitDate(news().join(""), startedMs)
}
