// Stands in for a command that is not run: leaves the files as the recorded one left them.
import { isUtf8 } from "node:buffer"
import type { Renames } from "../../spec/matching/renames.ts"
import type { ShellTape } from "../../spec/shell-tape.ts"
import { moveTree } from "../lib/snapshots/move.ts"
import { ObjectStore } from "../lib/snapshots/object-store.ts"

/** In a copy, a file that names the recorded folder has to name this one, as the command would have made it. */
export function leaveFilesAs(
  root: string,
  stores: ShellTape["stores"],
  liveTree: string,
  tree: string,
  paths: Renames,
) {
  const rewrite = (content: Buffer): Buffer =>
    isUtf8(content) ? Buffer.from(paths.toLive(content.toString())) : content
  // Written with the time of now, as by a command: agents go by it to tell that a file has changed since they read it.
  moveTree(
    root,
    { store: new ObjectStore(stores.live), tree: liveTree },
    { store: new ObjectStore(stores.recorded), tree },
    paths.isEmpty ? {} : { rewrite, retarget: (link) => paths.toLive(link) },
  )
}
