// The git state that a run keeps. A commit cannot change and keep its id, so what is not clean is dropped whole.
import { readFileSync } from "node:fs"
import { basename, join } from "node:path"
import * as Effect from "effect/Effect"
import { linkOrCopy, makePrivateFolder } from "../../services/lib/files.ts"
import { git, gitBytes } from "../../services/lib/git.ts"
import { closingChecksum } from "../../services/lib/seal.ts"
import { historyFolder, type RepositoryState, readRepositoryState } from "../../services/lib/snapshots/git-state.ts"
import { writeStoreJson } from "../../services/lib/snapshots/start-state.ts"
import { privateFolder } from "../session/private-folder.ts"
import type { SnapshotJob } from "./clean-snapshots.ts"
import type { Cleaner } from "./cleaner.ts"
import { historyPacks, objectsIn } from "./history-packs.ts"

/** Undefined when git cannot read it. */
function unpacked(pack: string): Promise<Buffer | undefined> {
  const unpack = async (scratch: string): Promise<Buffer | undefined> => {
    await git(scratch, ["init", "--quiet", "--bare", "--template="])
    const inScratch = ["--git-dir", scratch]
    const isIndexed = await git(scratch, [...inScratch, "index-pack", "--stdin"], { input: readFileSync(pack) })
    return isIndexed ? gitBytes(scratch, [...inScratch, "cat-file", "--batch-all-objects", "--batch"]) : undefined
  }
  return Effect.runPromise(Effect.scoped(Effect.flatMap(privateFolder, (dir) => Effect.promise(() => unpack(dir)))))
}

async function isCleanPack(pack: string, { cleaner, knownClean }: SnapshotJob): Promise<boolean> {
  const at = { part: "history", place: "unpushed commits and staged files" } as const
  const checksum = closingChecksum(pack)
  if (knownClean?.has(checksum)) return true
  const batch = await unpacked(pack)
  if (!batch) cleaner.noteUnreadable(at)
  const isClean = batch !== undefined && [...objectsIn(batch)].every(({ content }) => cleaner.inspect(content, at))
  if (isClean) knownClean?.add(checksum)
  return isClean
}

/** Logs and settings are prose. A placeholder in a ref or in the index would break the repository. */
function cleanState({ files, config }: RepositoryState, cleaner: Cleaner): RepositoryState | undefined {
  const at = { part: "history", place: "refs, index and settings" } as const
  const cleaned = Object.entries(files).map(([name, base64]) => {
    const bytes = Buffer.from(base64, "base64")
    if (/^logs\/|_MSG$|^info\//.test(name)) return [name, cleaner.bytes(bytes, at).toString("base64")]
    return cleaner.inspect(Buffer.concat([Buffer.from(`${name}\n`), bytes]), at) ? [name, base64] : undefined
  })
  const cleanConfig = cleaner.value(config, at)
  return cleaned.every((file) => file !== undefined)
    ? { files: Object.fromEntries(cleaned), config: cleanConfig }
    : undefined
}

export async function cleanRepository(job: SnapshotJob): Promise<void> {
  const { source, target, cleaner } = job
  const recorded = readRepositoryState(source)
  const state = recorded && cleanState(recorded, cleaner)
  if (target && state) writeStoreJson(target, "git", state)
  for (const pack of historyPacks(source)) {
    if (!(await isCleanPack(pack, job)) || !target || !state) continue
    makePrivateFolder(historyFolder(target))
    linkOrCopy(pack, join(historyFolder(target), basename(pack)))
  }
}
