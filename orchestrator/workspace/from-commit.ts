// The workspace of a run that travelled without its snapshots: the recorded commit, out of the user's own repository.
import { join } from "node:path"
import { git } from "../../services/lib/git.ts"
import { gitFolders } from "../../services/lib/snapshots/git-state.ts"
import { STORE_FOLDER } from "../../spec/layout.ts"
import { COMMIT_ID, type Manifest } from "../../spec/manifest.ts"
import { count } from "../projections/units.ts"
import { cloneAll } from "./clone.ts"

const WITHOUT = "The run came without its snapshots"

function whatIsMissing({ uncommitted, examples = [] }: Manifest["snapshotsLeftOut"] = {}): string {
  if (uncommitted === undefined) return "Changes that were not committed then could not be restored."
  if (uncommitted === 0) return "The recording began with no uncommitted change."
  const more = uncommitted > examples.length ? ", …" : ""
  const names = examples.length > 0 ? `: ${examples.join(", ")}${more}` : ""
  return `It could not restore ${count(uncommitted, "uncommitted file")}${names}.`
}

export const commitNote = ({ git: state, snapshotsLeftOut }: Manifest): string =>
  `${WITHOUT}, so the replay began from commit ${state?.commit?.slice(0, 12)}. ${whatIsMissing(snapshotsLeftOut)}`

export const noCommitNote = ({ git: state }: Manifest): string =>
  `${WITHOUT}, and ${
    state?.commit ? `its commit ${state.commit.slice(0, 12)} is not in this checkout` : "names no commit"
  }. No file could be restored, so the replay began from the files as they are now.`

/** Returns the checkout's ignored paths, which no commit holds. Undefined, with nothing written, if it lacks the commit. */
export async function checkOutCommit(
  target: string,
  checkout: string,
  manifest: Manifest,
): Promise<string[] | undefined> {
  const { commit = "", branch } = manifest.git ?? {}
  const common = COMMIT_ID.test(commit) ? (await gitFolders(checkout))?.common : undefined
  if (!common || (await git(checkout, ["cat-file", "-e", `${commit}^{commit}`])) === undefined) return undefined
  await git(target, ["init", "--quiet", "--template="])
  await cloneAll(common, join(target, ".git"), ["objects", "shallow"])
  const head = branch ? ["-B", branch] : ["--detach"]
  if ((await git(target, ["--git-dir=.git", "checkout", "--quiet", "--force", ...head, commit, "--"])) === undefined)
    throw new Error(`git could not check out ${commit}. Ask for the run again, with --fs.`)
  const ignored = await git(checkout, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])
  return (ignored ?? "")
    .split("\0")
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => path !== "" && path.split("/")[0] !== STORE_FOLDER)
}
