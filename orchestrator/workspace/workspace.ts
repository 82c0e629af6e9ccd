// Where a recording is repeated. Its tool calls run for real, so by default that is not the user's working tree.

import { lstatSync } from "node:fs"
import { readIfPresent } from "../../services/lib/files.ts"
import { markLive } from "../../services/lib/fork-live.ts"
import { isReachable, moveTree, type TreeIn, writeEntry } from "../../services/lib/snapshots/move.ts"
import { diskPath } from "../../services/lib/snapshots/names.ts"
import { ObjectStore } from "../../services/lib/snapshots/object-store.ts"
import { MODE, objectId } from "../../services/lib/snapshots/objects.ts"
import { walkTree } from "../../services/lib/snapshots/trees.ts"
import { misuse } from "../../spec/errors.ts"
import { runPaths } from "../../spec/layout.ts"
import type { Manifest } from "../../spec/manifest.ts"
import type { FileState } from "../projections/file-states.ts"
import type { Enclosure } from "./enclosure.ts"
import type { Isolation, ShellMode } from "./options.ts"
import { type CommandOptions, type CommandResult, runCommand } from "./run-command.ts"

export interface Site {
  readonly isolation: Isolation
  /** As the agent sees it. */
  readonly place: Manifest["place"]
  readonly enclosure: Enclosure
  /** Where orca's own git can read the repository, as it is before the agent starts. */
  readonly repository: string
  /** Points a recorded link that leads into the project at this workspace. */
  readonly retarget: (link: string) => string
  /** What could not be made as it was. */
  readonly notes: readonly string[]
}

type Tree = Pick<FileState, "dir" | "tree">

const treeIn = ({ dir, tree }: Tree): TreeIn => ({ store: new ObjectStore(runPaths(dir).fs), tree })

export class Workspace {
  #state: Tree | undefined
  #hasRun = false

  constructor(
    readonly site: Site,
    readonly shellMode: ShellMode,
    private readonly launchDir: string,
    start: Tree | undefined,
  ) {
    this.#state = start
  }

  /** The top folder, as orca's own processes reach it. */
  get files(): string {
    return this.site.enclosure.outside(this.site.place.root)
  }

  /**
   * Sets the files to a snapshot of any run, and returns the paths that changed. After an agent has worked here,
   * `from` must be its run's latest snapshot. Files that neither snapshot holds stay.
   */
  moveTo(state: FileState, from: Tree | undefined = this.#state): string[] {
    if (this.site.isolation === "in-place") throw misuse("--in-place leaves the files as they are. Use --restore.")
    if (!from) throw misuse("The run holds no snapshot, so its files cannot be set to one.")
    const options = { mtimes: state.mtimes, retarget: this.site.retarget }
    const target = treeIn(state)
    const changed = moveTree(this.files, treeIn(from), target, options)
    for (const entry of this.#hasRun ? walkTree(target.store, target.tree) : []) {
      if (entry.mode === MODE.folder || entry.mode === MODE.link || this.#holds(entry.path, entry.oid)) continue
      writeEntry(this.files, entry.path, target.store, entry, options)
      changed.push(entry.path)
    }
    this.#state = state
    this.#hasRun = false
    return changed
  }

  /** Runs a shell command for real in the agent's working folder, as isolated as the agent. */
  run(command: string, options: CommandOptions): Promise<CommandResult> {
    this.#hasRun = true
    return runCommand(
      this.site.enclosure.start,
      { cwd: this.site.place.cwd, launchDir: this.launchDir },
      command,
      options,
    )
  }

  /** The agent has left the recording: from now on its commands run for real, and the network is open. */
  async goLive(): Promise<void> {
    markLive(this.launchDir)
    await this.site.enclosure.openNetwork()
  }

  #holds(path: string, oid: string): boolean {
    const file = diskPath(this.files, path)
    const isFile = isReachable(this.files, path) && lstatSync(file, { throwIfNoEntry: false })?.isFile()
    const content = isFile ? readIfPresent(file as string) : undefined
    return content !== undefined && objectId("blob", content) === oid
  }
}
