import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { PRIVATE_FILE, STORE_FOLDER } from "../../spec/layout.ts"
import { makePrivateFolder } from "./files.ts"
import { git } from "./git.ts"

/** A cloned repository can ship a store with links in it, so nothing that exists is written through. */
function createIfAbsent(path: string, content: string): void {
  try {
    writeFileSync(path, content, { mode: PRIVATE_FILE, flag: "wx" })
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "EEXIST") throw cause
  }
}

/** Git's `clean -x` and `stash -a` take ignored files, and spare only nested repositories. So `runs` looks like one. */
export function markAsRepository(runs: string): void {
  for (const folder of ["objects", "refs"]) makePrivateFolder(join(runs, ".git", folder))
  createIfAbsent(join(runs, ".git", "HEAD"), "ref: refs/heads/main\n")
}

/** Keeps the store out of `git status`. */
export async function keepIgnored(root: string): Promise<void> {
  const ignoreFile = join(root, STORE_FOLDER, ".gitignore")
  if (existsSync(ignoreFile) || !existsSync(join(root, STORE_FOLDER))) return
  // `git stash pop` fails if a file that it holds has come back.
  const isStashed = (await git(root, ["cat-file", "-e", `refs/stash^3:./${STORE_FOLDER}/.gitignore`])) !== undefined
  if (!isStashed) createIfAbsent(ignoreFile, "*\n")
}
