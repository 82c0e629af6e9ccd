// Gives a replay its own `.git`, as it was when the recording began.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { readIfPresent } from "../../services/lib/files.ts"
import { git } from "../../services/lib/git.ts"
import {
  gitFolders,
  type RepositoryState,
  readRepositoryState,
  SAFE_SETTING,
  STATE_FILE,
} from "../../services/lib/snapshots/git-state.ts"
import { packFolder } from "../../services/lib/snapshots/object-store.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Run } from "../../spec/reader.ts"
import { removeFolder } from "../session/private-folder.ts"
import { historyPacks } from "../upkeep/history-packs.ts"
import { cloneAll, cloneInto } from "./clone.ts"

const SHARED = ["objects", "modules"]

const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", " ")}"`

function configText(settings: RepositoryState["config"]): string {
  const sections = settings
    .filter(([key]) => new RegExp(SAFE_SETTING).test(key))
    .map(([key, value]) => {
      const [section, ...rest] = key.split(".")
      const name = rest.pop()
      return `[${section}${rest.length > 0 ? ` ${quoted(rest.join("."))}` : ""}]\n\t${name} = ${quoted(value)}\n`
    })
  return ["[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tlogallrefupdates = true\n", ...sections].join("")
}

function writeState(gitDir: string, state: RepositoryState): void {
  for (const folder of ["objects/pack", "refs/heads", "refs/tags"]) mkdirSync(join(gitDir, folder), { recursive: true })
  for (const [name, base64] of Object.entries(state.files).filter(([file]) => STATE_FILE.test(file))) {
    mkdirSync(dirname(join(gitDir, name)), { recursive: true })
    writeFileSync(join(gitDir, name), base64, "base64")
  }
  writeFileSync(join(gitDir, "config"), configText(state.config))
}

/**
 * Objects are copied, unless a sandbox keeps writes from them: through alternates or hard links, git would touch the
 * times of the user's own.
 */
export async function restoreRepository(
  target: string,
  checkout: string,
  { dir, manifest }: Run,
  canBorrow: boolean,
): Promise<{ borrowed: string[]; notes: string[] }> {
  const store = runPaths(dir).fs
  const state = readRepositoryState(store)
  if (!state) return { borrowed: [], notes: [] }
  const gitDir = join(target, ".git")
  writeState(gitDir, state)
  const common = (await gitFolders(checkout))?.common
  const isBorrowing = canBorrow && common === join(checkout, ".git")
  const borrowed = isBorrowing ? SHARED.map((name) => `.git/${name}`) : []
  if (common && !isBorrowing) await cloneAll(common, gitDir, SHARED)
  // Only the first snapshot is in packs, so nothing from later in the run comes along.
  cloneInto(packFolder(store), packFolder(gitDir))
  for (const pack of historyPacks(store)) await git(target, ["index-pack", "--stdin"], { input: readFileSync(pack) })
  // For git outside the sandbox, where nothing shows through.
  if (isBorrowing) {
    const [objects, alternates] = [join(common, "objects"), join("info", "alternates")]
    mkdirSync(join(gitDir, "objects", "info"), { recursive: true })
    writeFileSync(join(gitDir, "objects", alternates), `${objects}\n${readIfPresent(join(objects, alternates)) ?? ""}`)
  }
  const commit = manifest.git?.commit
  if (!commit || (await git(target, ["rev-list", "--quiet", "--max-count=50", "HEAD"])) !== undefined)
    return { borrowed, notes: [] }
  removeFolder(gitDir)
  const note = `The git history of commit ${commit.slice(0, 12)} is neither in the run nor in this checkout, so the replay had no repository.`
  return { borrowed: [], notes: [note] }
}
