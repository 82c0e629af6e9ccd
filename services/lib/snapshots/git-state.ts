import { join } from "node:path"
import { git } from "../git.ts"
import { readStoreJson } from "./start-state.ts"

/** The user's repository at the start of a run, less its objects. */
export interface RepositoryState {
  /** Files of the git folder, in base64, by their path in it. */
  readonly files: Readonly<Record<string, string>>
  readonly config: readonly (readonly [key: string, value: string])[]
}

/** The files of a git folder that hold state, and can make git run nothing. */
export const STATE_FILE =
  /^(HEAD|ORIG_HEAD|MERGE_(HEAD|MSG|MODE)|(CHERRY_PICK|REVERT)_HEAD|index|sharedindex\.\w+|shallow|packed-refs|logs\/HEAD|logs\/refs\/stash|info\/(exclude|sparse-checkout)|refs\/remotes\/\w[\w-]*\/HEAD)$/

/** The settings that shape git's output, and can make it run nothing. */
export const SAFE_SETTING =
  "^(user\\.(name|email)|core\\.(autocrlf|eol|filemode|ignorecase|symlinks|quotepath|abbrev|sparsecheckout(cone)?)|init\\.defaultbranch|remote\\..*\\.(url|fetch)|branch\\..*\\.(remote|merge))$"

export const readRepositoryState = (store: string): RepositoryState | undefined => readStoreJson(store, "git")

export const historyFolder = (store: string): string => join(store, "history")

/** A linked worktree has a folder of its own beside the one that it shares. */
export async function gitFolders(root: string): Promise<{ own: string; common: string } | undefined> {
  const paths = await git(root, [
    "rev-parse",
    "--path-format=absolute",
    "--git-dir",
    "--git-common-dir",
    "--show-toplevel",
  ])
  const [own, common, top] = paths?.split("\n") ?? []
  return own && common && top === root ? { own, common } : undefined
}
