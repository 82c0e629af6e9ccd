// A pipeline keeps its work in ignored files, and skips whatever they already hold.
import { lstatSync, readdirSync } from "node:fs"
import { join, posix } from "node:path"
import { isReachable } from "../../services/lib/snapshots/move.ts"
import { readStartState } from "../../services/lib/snapshots/start-state.ts"
import { misuse } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import { type Artifacts, takeFlag } from "../../spec/plugin.ts"
import type { Run } from "../../spec/reader.ts"
import { removeFolder } from "../session/private-folder.ts"
import type { Workspace } from "../workspace/workspace.ts"

function wholePath(given: string): string {
  const path = posix.normalize(given.trim()).replace(/\/+$/, "")
  if (/^(\.?$|\/|(\.\.|\.git|\.orca)(\/|$))|[*?\\]/.test(path)) {
    throw misuse(
      `An artifact is a file or folder inside the project, named in full and with no wildcard. "${given}" is not.`,
    )
  }
  return path
}

/** The adapter's and the project's together. Undefined when neither declares any. */
export function combineArtifacts(...declared: (Artifacts | undefined)[]): Artifacts | undefined {
  if (!declared.some(Boolean)) return undefined
  const paths = (field: "capture" | "resetBeforeReplay"): string[] => [
    ...new Set(declared.flatMap((artifacts) => artifacts?.[field] ?? []).map(wholePath)),
  ]
  return {
    capture: paths("capture"),
    resetBeforeReplay: paths("resetBeforeReplay"),
    concurrencyFlag: declared.findLast((artifacts) => artifacts?.concurrencyFlag)?.concurrencyFlag,
  }
}

/** The command line with one worker. */
export function serialised(args: readonly string[], artifacts: Artifacts | undefined): string[] {
  const flag = artifacts?.concurrencyFlag
  if (!flag) {
    throw misuse(
      "--serialize needs the flag that sets this program's concurrency. Give artifacts.concurrencyFlag in orca.config.json.",
    )
  }
  return [...takeFlag(args, flag).rest, flag, "1"]
}

/** In a sandbox an ignored folder can be a mount point, which can be emptied but not removed. */
function remove(path: string): void {
  const isMountPoint = lstatSync(path).isDirectory() && lstatSync(path).dev !== lstatSync(join(path, "..")).dev
  for (const inner of isMountPoint ? readdirSync(path).map((name) => join(path, name)) : [path]) removeFolder(inner)
}

/** Removes what the recording's first snapshot does not hold, since that is today's. Returns notes on what it left. */
export function resetArtifacts(artifacts: Artifacts | undefined, workspace: Workspace, recorded: Run): string[] {
  const { files, site } = workspace
  const present = (artifacts?.resetBeforeReplay ?? []).filter(
    (path) => isReachable(files, path) && lstatSync(join(files, path), { throwIfNoEntry: false }),
  )
  if (present.length === 0) return []
  const snapshotted = (site.isolation !== "in-place" && readStartState(runPaths(recorded.dir).fs)?.entries) || []
  const stale = present.filter((path) => !snapshotted.some(([held]) => `${held}/`.startsWith(`${path}/`)))
  if (site.isolation !== "sandbox" && site.isolation !== "copy") {
    return stale.map(
      (path) => `${path} is your own, so it was not reset, and the program may skip work that it did in the recording.`,
    )
  }
  for (const path of stale) remove(join(files, path))
  return []
}
