// A run keeps every unpushed branch and stash of its repository. Its bundle takes only those that the run refers to.
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { makePrivateFolder } from "../../services/lib/files.ts"
import { git, gitBytes } from "../../services/lib/git.ts"
import { historyFolder, type RepositoryState, readRepositoryState } from "../../services/lib/snapshots/git-state.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import type { ObjectType } from "../../services/lib/snapshots/objects.ts"
import { writeStoreJson } from "../../services/lib/snapshots/start-state.ts"
import { isEvent } from "../../spec/events.ts"
import { runPaths } from "../../spec/layout.ts"
import { damaged, streamEvents } from "../../spec/reader.ts"
import { historyPacks, objectsIn } from "../upkeep/history-packs.ts"
import { type History, linksOf, reachedFrom, stateWithout, tipsOf } from "./history-walk.ts"

type Git = (args: readonly string[], input?: string | Buffer) => Promise<Buffer>

const asInput = (ids: readonly string[]): string => ids.map((oid) => `${oid}\n`).join("")

/** Files' contents are never loaded. */
async function readHistory(run: Git, store: string): Promise<History> {
  for (const pack of historyPacks(store)) await run(["index-pack", "--stdin"], readFileSync(pack))
  const listing = await run(["cat-file", "--batch-all-objects", "--batch-check"])
  const objects = [...listing.toString().matchAll(/^(\w+) (\w+)/gm)]
  const history = new Map(objects.map(([, oid = "", type = ""]) => [oid, { type, links: [] as string[] }]))
  const batch = await run(
    ["cat-file", "--batch"],
    asInput([...history].flatMap(([oid, { type }]) => (type === "blob" ? [] : oid))),
  )
  for (const { oid, type, content } of objectsIn(batch)) history.set(oid, { type, links: linksOf(type, content) })
  return history
}

async function stagedIds(run: Git, scratch: string, { files }: RepositoryState): Promise<string[]> {
  for (const [name, base64] of Object.entries(files))
    if (/^(index|sharedindex\.\w+)$/.test(name)) writeFileSync(join(scratch, name), base64, "base64")
  return (await run(["ls-files", "--stage", "--sparse"])).toString().match(/(?<=^\d+ )[0-9a-f]{40}/gm) ?? []
}

function commandsIn(dir: string): string[] {
  const commands: string[] = []
  for (const event of streamEvents(dir)) if (isEvent(event, "shell.command")) commands.push(event.data.command)
  return commands
}

function readTreeIfAny(store: ObjectStore, oid: string): string[] | undefined {
  try {
    return store.readTree(oid).map((entry) => entry.oid)
  } catch {
    return undefined
  }
}

/**
 * Writes the trimmed history into the `fs/` of `target`. The history leaves out what the snapshots' packs hold, so the
 * objects that it needs from them are added to `wanted`.
 */
export async function copyOwnHistory(dir: string, target: string, wanted: Map<string, ObjectType>): Promise<void> {
  const [from, to] = [runPaths(dir).fs, runPaths(target).fs]
  const state = readRepositoryState(from)
  if (!state) return
  const store = new ObjectStore(from)
  const scratch = mkdtempSync(`${target}.git-`)
  const run: Git = async (args, input) => {
    const output = await gitBytes(scratch, ["--git-dir", scratch, ...args], { input })
    if (!output) throw damaged(dir, `git ${args[0]} cannot read its history.`)
    return output
  }
  const inSnapshotPacks = (oid: string): string[] => {
    if (wanted.has(oid) || !store.isPacked(oid)) return []
    const entries = readTreeIfAny(store, oid)
    wanted.set(oid, entries ? "tree" : "blob")
    return entries ?? []
  }
  try {
    await git(scratch, ["init", "--quiet", "--bare", "--template="])
    const history = await readHistory(run, from)
    const tips = [...tipsOf(state, commandsIn(dir)), ...(await stagedIds(run, scratch, state))]
    const reached = reachedFrom(tips, history, inSnapshotPacks)
    writeStoreJson(
      to,
      "git",
      stateWithout(state, (oid) => history.has(oid) && !reached.has(oid)),
    )
    const kept = [...history.keys()].filter((oid) => reached.has(oid))
    if (kept.length === 0) return
    const name = (await run(["pack-objects", "--window=0", "-q", "kept"], asInput(kept))).toString().trim()
    makePrivateFolder(historyFolder(to))
    renameSync(join(scratch, `kept-${name}.pack`), join(historyFolder(to), `${name}.pack`))
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
