import { existsSync, realpathSync, statSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import { keepIgnored, markAsRepository } from "../../services/lib/store-guard.ts"
import { misuse } from "../../spec/errors.ts"
import { STORE_FOLDER } from "../../spec/layout.ts"
import type { Environment } from "../../spec/plugin.ts"

/** Where and as whom orca is working. */
export interface Project {
  readonly root: string
  readonly cwd: string
  readonly home: string
  readonly env: Environment
  /** The folder that holds the runs. It may not exist yet. */
  readonly runs: string
  readonly onNotice?: (message: string) => void
}

/** An empty `.git` folder, which some sandboxes leave behind, is no repository. */
const isRepository = (folder: string): boolean =>
  existsSync(join(folder, ".git", "HEAD")) ||
  statSync(join(folder, ".git"), { throwIfNoEntry: false })?.isFile() === true

/** The nearest folder with a store or a repository. HOME counts only from HOME, or it would claim every loose folder. */
function findRoot(cwd: string, home: string): string {
  for (let folder = cwd; folder !== dirname(folder) && (folder === cwd || folder !== home); folder = dirname(folder)) {
    if (existsSync(join(folder, STORE_FOLDER)) || isRepository(folder)) return folder
  }
  return cwd
}

export function openProject(folder: string, env: Environment): Project {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw misuse(`${folder} is not a folder.`)
  const cwd = realpathSync(folder)
  const home = env.HOME ?? homedir()
  const root = findRoot(cwd, home)
  return { root, cwd, home, env, runs: join(root, STORE_FOLDER, "runs") }
}

export async function ensureStore(root: string): Promise<void> {
  markAsRepository(join(root, STORE_FOLDER, "runs"))
  await keepIgnored(root)
}
