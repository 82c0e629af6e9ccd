// Keeps what a replay needs to have its own `.git`, as it was when the run began.
import { existsSync, readdirSync } from "node:fs"
import { join } from "node:path"
import { sha256 } from "../../spec/integrity.ts"
import { LIMITS } from "../../spec/limits.ts"
import { linkOrCopy, makePrivateFolder, readIfPresent, writeAtomically } from "../lib/files.ts"
import { git, gitBytes } from "../lib/git.ts"
import { isCredentialPath } from "../lib/snapshots/credential-files.ts"
import { historyFolder, type RepositoryState, SAFE_SETTING, STATE_FILE } from "../lib/snapshots/git-state.ts"
import type { ObjectStore } from "../lib/snapshots/object-store.ts"

const SHARED_FILES = ["shallow", "logs/refs/stash", "info/exclude"]

export interface CapturedRepository {
  readonly state: RepositoryState
  /** Lines for `git rev-list --stdin`: every tip, less what a remote has. */
  readonly revisions: readonly string[]
  /** Lines of `<oid> <path>`. */
  readonly staged: readonly string[]
}

const lines = (text: string | undefined): string[] => text?.split("\n").filter(Boolean) ?? []

function readSettings(listing: string | undefined): RepositoryState["config"] {
  return (listing?.split("\0").filter(Boolean) ?? []).map((setting) => {
    const [key = "", value = "true"] = setting.split("\n")
    return [key, value.replace(/^(https?:\/\/)[^/]*@/, "$1")]
  })
}

export async function captureRepository(
  root: string,
  folders: { own: string; common: string },
): Promise<CapturedRepository> {
  const [refListing, settings, stagedListing] = await Promise.all([
    git(root, ["for-each-ref", "--format=%(objectname) %(refname) %(symref)"]),
    git(root, ["config", "-z", "--get-regexp", SAFE_SETTING]),
    git(root, ["diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=d"]),
  ])
  const refs = lines(refListing).map((line) => line.split(" ") as [oid: string, name: string, target: string])
  const own = [...readdirSync(folders.own), "logs/HEAD", "info/sparse-checkout"].filter((name) => STATE_FILE.test(name))
  const files = new Map<string, Buffer | undefined>([
    ...own.map((name) => [name, readIfPresent(join(folders.own, name))] as const),
    ...SHARED_FILES.map((name) => [name, readIfPresent(join(folders.common, name))] as const),
    ...refs
      .filter(([, , target]) => target)
      .map(([, name, target]) => [name, Buffer.from(`ref: ${target}\n`)] as const),
    ["packed-refs", Buffer.from(refs.map(([oid, name, target]) => (target ? "" : `${oid} ${name}\n`)).join(""))],
  ])
  const stashes = lines(files.get("logs/refs/stash")?.toString()).map((line) => line.split(" ")[1] ?? "")
  const detached = lines(files.get("HEAD")?.toString()).filter((line) => !line.startsWith("ref:"))
  const tips = refs.map(([oid, name]) => (name.startsWith("refs/remotes/") ? `^${oid}` : oid))
  return {
    state: {
      files: Object.fromEntries(
        [...files].flatMap(([name, bytes]) => (bytes ? [[name, bytes.toString("base64")]] : [])),
      ),
      config: readSettings(settings),
    },
    revisions: [...tips, ...stashes, ...detached],
    staged: lines(stagedListing).flatMap(
      (line) => /^:\d+ 1[02]\d+ \w+ (\w+) \w+\t(.*)$/.exec(line)?.slice(1).join(" ") ?? [],
    ),
  }
}

/** Packs the unpushed and staged objects, which a squash and a gc would take away. Returns false if it cannot. */
export async function packHistory(
  root: string,
  store: ObjectStore,
  captured: CapturedRepository,
  earlier?: string,
): Promise<boolean> {
  const unpushed = await git(root, ["rev-list", "--objects", "--stdin"], {
    input: `${captured.revisions.join("\n")}\n`.trimStart(),
  })
  const wanted = [...lines(unpushed), ...captured.staged].filter((line) => {
    const [oid = "", path = ""] = line.split(/ (.*)/)
    return !isCredentialPath(path) && !store.isPacked(oid)
  })
  if (wanted.length === 0) return unpushed !== undefined
  const input = `${wanted.join("\n")}\n`
  const name = `${sha256(input)}.pack`
  const target = join(historyFolder(store.dir), name)
  makePrivateFolder(historyFolder(store.dir))
  if (earlier && existsSync(join(historyFolder(earlier), name))) {
    linkOrCopy(join(historyFolder(earlier), name), target)
    return true
  }
  const pack = await gitBytes(root, ["pack-objects", "--stdout", "--window=0", "-q"], {
    input,
    maxBuffer: LIMITS.historyBytes,
  })
  if (pack) writeAtomically(target, pack)
  return pack !== undefined
}
